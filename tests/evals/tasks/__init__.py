"""What a broker asks in a week, on the invented brokerage. The tasks and their answers are model-written.

It is Monday 4 January 2027, 09:00 in Cairo. Hala is the manager, and the four customers are Mona's.
"""

from tests.evals.tasks import (
    asking,
    calendars,
    campaigns,
    deals,
    documents,
    firm,
    imports,
    ledger,
    offers,
    pipeline,
    plans,
    privacy,
    reports,
    routing,
    scheduling,
    search,
    sharing,
    stock,
    tenancies,
    viewings,
)

TOPICS = (search, stock, imports, pipeline, viewings, scheduling, calendars, offers, deals, reports)
TOPICS += (documents, sharing, privacy, firm, asking, plans, ledger, tenancies, campaigns, routing)
TASKS = [task for topic in TOPICS for task in topic.TASKS]
