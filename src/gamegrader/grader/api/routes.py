"""The routes that are made from operations. Those that are written by hand have a module for their tag."""

from gamegrader.grader.access import operations as access
from gamegrader.grader.adjustments import operations as adjustments
from gamegrader.grader.api.access import ASSIGNMENT, COURSE
from gamegrader.grader.api.openapi import BINARY, TABLE, TOML
from gamegrader.grader.api.operations import add_route
from gamegrader.grader.appeals import operations as appeals
from gamegrader.grader.authoring import operations as authoring
from gamegrader.grader.batches import operations as batches
from gamegrader.grader.files import operations as files
from gamegrader.grader.files.service import EXTENSIONS, UNKNOWN, UPLOAD_TYPES
from gamegrader.grader.hand_marking import operations as marking
from gamegrader.grader.insight import operations as insight
from gamegrader.grader.mail import operations as mail
from gamegrader.grader.maintenance import operations as maintenance
from gamegrader.grader.paper import operations as paper
from gamegrader.grader.publishing import operations as publishing
from gamegrader.grader.publishing.source import MEDIA_TYPE as TOML_FILE
from gamegrader.grader.quizzes import operations as quizzes
from gamegrader.grader.rosters import operations as rosters
from gamegrader.grader.scanning import operations as scanning
from gamegrader.grader.submissions import operations as submissions
from gamegrader.grader.support.tables.workbooks import MEDIA_TYPE as XLSX
from gamegrader.grader.terms import operations as terms
from gamegrader.grader.totals import operations as totals

CSV, ZIP, UPLOAD = "text/csv", "application/zip", dict.fromkeys(UPLOAD_TYPES, BINARY)
# An export made on the pages is a download too.
DOWNLOADS = UNKNOWN, "application/pdf", ZIP, "*/*"
JPEG = "image/jpeg"
SCANNED = "application/pdf", JPEG, "image/png", "image/tiff", "image/heic", ZIP, UNKNOWN
SCANNED_PAGE = f"{ASSIGNMENT}/scans/pages/<int:page_id>"

add_route("courses_edit", f"POST {COURSE}/details", terms.edit)
add_route("courses_freeze", f"POST {COURSE}/freeze", terms.freeze)
add_route("courses_thaw", f"POST {COURSE}/thaw", terms.thaw)
add_route("courses_scheme", f"GET {COURSE}/scheme", totals.read_scheme)
add_route("courses_change_scheme", f"POST {COURSE}/scheme", totals.change_scheme)
add_route("courses_total", f"GET {COURSE}/total", totals.read_total)
add_route("courses_events", f"GET {COURSE}/events", terms.list_events)

add_route("people_members", f"GET {COURSE}/members", rosters.list_members)
add_route("people_import_roster", f"POST {COURSE}/roster", rosters.import_roster, body=TABLE)
add_route("people_add_staff", f"POST {COURSE}/staff", rosters.add_staff, 201)
add_route("people_add_student", f"POST {COURSE}/students", rosters.add_student, 201)
add_route("people_edit", f"POST {COURSE}/member-details", rosters.edit_member)
add_route("people_correct_id", f"POST {COURSE}/id-corrections", rosters.correct_id)
add_route("people_withdraw", f"POST {COURSE}/withdrawals", rosters.withdraw)
add_route("people_export_student", f"GET {COURSE}/student-data", maintenance.export_student, files=[ZIP])
add_route("people_erase_student", f"POST {COURSE}/erasures", maintenance.erase_student)
add_route("people_create_link", f"POST {COURSE}/signin-links", access.create_signin_link, 201)
add_route("people_invite", f"POST {COURSE}/invitations", access.invite, 201)
add_route("people_email_invitations", f"POST {COURSE}/invitations/email", mail.email_invitations, 202)
add_route("people_set_reminders", f"POST {COURSE}/reminders", mail.set_reminders)
add_route("people_accommodations", f"GET {COURSE}/accommodations", quizzes.list_accommodations)
add_route("people_accommodate", f"POST {COURSE}/accommodations", quizzes.set_accommodation)
add_route(
    "people_import_accommodations",
    f"POST {COURSE}/accommodations/import",
    quizzes.import_accommodations,
    body=TABLE,
)
add_route("people_cancel_invitations", f"POST {COURSE}/invitations/cancel", access.cancel_invitations)
add_route(
    "people_forget_campus_account", f"POST {COURSE}/campus-accounts/forget", access.forget_campus_account
)
add_route("people_create_token", f"POST {COURSE}/tokens", access.create_token, 201)
add_route("people_tokens", f"GET {COURSE}/tokens", access.list_tokens)
add_route("people_revoke_token", f"DELETE {COURSE}/tokens/<int:token_id>", access.revoke_token)

add_route("assignments_publish", f"POST {COURSE}/assignments", publishing.publish, body=TOML)
add_route("assignments_download", f"GET {ASSIGNMENT}/file", publishing.download, files=[TOML_FILE])
add_route("assignments_withdraw", f"POST {ASSIGNMENT}/withdraw", publishing.withdraw)
add_route("assignments_restore", f"POST {ASSIGNMENT}/restore", publishing.restore)
add_route("assignments_release", f"POST {ASSIGNMENT}/release", submissions.release, in_query=True)
add_route("assignments_room", f"GET {ASSIGNMENT}/room", quizzes.watch_room)
add_route("assignments_check", "POST /assignment-checks", authoring.check_assignment, body=TOML)

add_route("batches_refused", "GET /batches/<int:batch_id>/refused", batches.refused_rows, files=[CSV, XLSX])

add_route("adjustments_listing", f"GET {ASSIGNMENT}/actions", adjustments.list_actions)
add_route(
    "adjustments_extend_many", f"POST {ASSIGNMENT}/extensions", adjustments.grant_extensions, body=TABLE
)
for name, adjust in adjustments.ADJUST.items():
    add_route(f"adjustments_{name.replace('-', '_')}", f"POST {ASSIGNMENT}/actions/{name}", adjust)

add_route("marking_read", "GET /marking/<int:item_id>", marking.read_item)
add_route("marking_mark", "POST /marking/<int:item_id>", marking.mark)
add_route("marking_picture", "GET /marking/<int:item_id>/picture", scanning.item_picture, files=[JPEG])
add_route("marking_transcribe", "POST /marking/<int:item_id>/reading", scanning.transcribe_item)
add_route("marking_release", "DELETE /marking/<int:item_id>/claim", marking.release)

add_route("appeals_listing", f"GET {ASSIGNMENT}/appeals", appeals.list_appeals)
add_route("appeals_open_appeal", f"POST {ASSIGNMENT}/appeals", appeals.open_appeal, 201)
add_route("appeals_record", f"POST {ASSIGNMENT}/appeals/in-person", appeals.record_appeal, 201)
add_route("appeals_reply", "POST /appeals/<int:appeal_id>/reply", appeals.answer_appeal)

add_route("files_upload", f"POST {COURSE}/uploads", files.upload, 201, body=UPLOAD)
add_route("files_add", f"POST {COURSE}/files", files.add_file, 201, body={UNKNOWN: BINARY})
add_route("files_listing", f"GET {COURSE}/files", files.list_files)
add_route("files_read", f"GET {COURSE}/files/<digest>", files.get_file, files=[UNKNOWN, *EXTENSIONS])

add_route("paper_print_papers", f"POST {ASSIGNMENT}/prints", paper.print_papers)
add_route("paper_feedback", f"POST {ASSIGNMENT}/feedback-files", paper.print_feedback)
add_route("paper_scan", f"POST {ASSIGNMENT}/scans", scanning.scan, body=dict.fromkeys(SCANNED, BINARY))
add_route("paper_scans", f"GET {ASSIGNMENT}/scans", scanning.read_scans)
add_route("paper_page", f"GET {SCANNED_PAGE}", scanning.page_picture, files=[JPEG])
add_route("paper_place_page", f"POST {SCANNED_PAGE}", scanning.place_page)
add_route("paper_set_page_aside", f"DELETE {SCANNED_PAGE}", scanning.set_page_aside)
add_route("paper_count_as_blank", f"POST {ASSIGNMENT}/scans/blank-pages", scanning.count_as_blank)
add_route("paper_transcribe", f"POST {ASSIGNMENT}/scans/readings", scanning.transcribe)
add_route("paper_scanned", f"GET {ASSIGNMENT}/paper", scanning.read_paper)
add_route("paper_scanned_page", f"GET {ASSIGNMENT}/paper/page", scanning.read_paper_page, files=[JPEG])
add_route("paper_template", f"GET {ASSIGNMENT}/template", batches.template, files=[XLSX, CSV])
add_route("paper_download", "GET /downloads/<int:download_id>", files.get_download, files=DOWNLOADS)

add_route("insight_check_fairness", f"POST {COURSE}/fairness-checks", insight.check_fairness, body=TOML)

add_route("jobs_generate", "POST /problems/generate", authoring.generate)
add_route("jobs_run", "POST /problems/run", authoring.process_lines)
