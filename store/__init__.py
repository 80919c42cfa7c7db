"""The database: tables, migrations, and queries a noun. The only home of SQLAlchemy."""
