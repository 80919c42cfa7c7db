"""From a sheet to listings: `fields` names its columns, `rows` reads their values, and `merging` compares."""
