"""How the firm and each agent are doing. Every figure is summed by the database, one currency at a time."""
