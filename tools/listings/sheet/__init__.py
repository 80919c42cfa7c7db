"""From a sheet to listings: `columns` names its columns, `rows` reads their values, and `plan` compares."""
