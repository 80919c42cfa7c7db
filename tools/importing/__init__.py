"""From a sheet to listings: `tables` reads cells, `columns` names them, `rows` reads values, `plan` compares."""
