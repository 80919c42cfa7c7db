"""The database: its engine, and each table beside its queries. The only home of SQLAlchemy."""
