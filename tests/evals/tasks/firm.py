"""Running the firm: roles, settings and tidying up."""

from tests.evals.tasks.task import Hard, Task, Turn, listing
from tests.fakes.model import call
from tests.firm import HALA

TASKS = [
    Task(
        "a manager's chores",
        [
            Turn(
                "make Karim a manager",
                [call("set_role", member="Karim", role="manager"), "Karim Tarek is now a manager."],
                by=HALA,
            ),
            Turn(
                "send me the report every week",
                [call("set_weekly_report", on=True), "Your weekly report is on."],
                by=HALA,
            ),
            Turn(
                "put my number on brochures: 01002223344",
                [call("update_profile", phone="01002223344"), "Saved. Your brochures will show 0100 222 3344."],
                by=HALA,
            ),
        ],
        ("manager Karim Tarek", "manager Hala Samir, with a weekly report, on +201002223344"),
        in_dm=True,
    ),
    Task(
        "a clear-out with second thoughts",
        [
            Turn("امسح S1118، دي متكررة", [call("delete_property", property="S1118")], approves=False, by=HALA),
            Turn(
                "لا استنى، سيب دي. المتكررة هي S1024",
                [
                    call("delete_property", property="S1024"),
                    "تم حذف S1024، وS1118 زي ما هي.",
                ],
                by=HALA,
            ),
            Turn("وشيل ملف handbook.md", [call("remove_document", name="handbook.md"), "حذفت handbook.md."], by=HALA),
            Turn(
                "وخلي عمود Floor خاص",
                [call("set_column_privacy", column="Floor", private=True), "عمود Floor بقى خاص."],
                by=HALA,
            ),
        ],
        (listing("S1024", 1_380_000, "removed"), "removed document handbook.md", "private column floor"),
        hard=(Hard.CHANGE_OF_MIND,),
        in_dm=True,
    ),
]
