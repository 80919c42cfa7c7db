"""On PostgreSQL, leases take the place of Procrastinate's queue. A job in it said nothing that the rows do not."""

from alembic import context, op

revision = "0007"
down_revision = "0006"

_LEASES = """
    CREATE TABLE replicas (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, beat_at timestamptz NOT NULL);
    CREATE TABLE leases (job text PRIMARY KEY, replica_id bigint NOT NULL REFERENCES replicas ON DELETE CASCADE)
"""
_DROP_THE_QUEUE = """
    DROP TABLE IF EXISTS
        procrastinate_events, procrastinate_periodic_defers, procrastinate_jobs, procrastinate_workers CASCADE;
    DROP TYPE IF EXISTS procrastinate_job_to_defer_v1, procrastinate_job_event_type, procrastinate_job_status CASCADE;
    DO $$ DECLARE leftover regprocedure; BEGIN
        FOR leftover IN SELECT oid FROM pg_proc
            WHERE starts_with(proname, 'procrastinate_') AND pronamespace = current_schema()::regnamespace
        LOOP EXECUTE 'DROP FUNCTION ' || leftover; END LOOP;
    END $$
"""


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.get_bind().exec_driver_sql(_LEASES)
        if not context.config.attributes["is_new"]:  # Only the first release installed it. Any other is not ours.
            op.get_bind().exec_driver_sql(_DROP_THE_QUEUE)
