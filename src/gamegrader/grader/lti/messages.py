"""What a platform says in a launch or a roster, as plain values."""

import re
from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import Any, Self

from pydantic import BaseModel

from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.db.models import Role
from gamegrader.grader.rosters.roster_file import LONGEST_FIELD, Student, fault_of
from gamegrader.grader.support.errors import Refusal

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_PICKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_IN_COURSE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(\w+)(?:#(\w+))?")


def role_of(roles: Collection[str]) -> Role | None:
    """A person's role in the course, ignoring roles in the institution. Canvas calls a TA an instructor."""
    if _TEST_USER in roles:
        return None
    parsed = [match.groups("") for role in roles if (match := _IN_COURSE.fullmatch(role))]
    main = {name for name, _ in parsed}
    if any("TeachingAssistant" in name + detail or detail == "Grader" for name, detail in parsed):
        return Role.TA
    if "Learner" in main and "Instructor" not in main:
        return Role.STUDENT
    return Role.INSTRUCTOR if main & {"Instructor", "Administrator"} else None


def text(value: object) -> str:
    """Cleans a claim into one line of text. A variable that the platform did not fill in becomes a blank."""
    words = "".join(c if c.isprintable() else " " for c in str(value or "")[:LONGEST_FIELD]).split()
    return "" if re.match(r"\$\w+\.", "".join(words)) else " ".join(words)


def is_alias(student_id: str) -> bool:
    """Whether an id is a `Person.alias`, which no platform knows."""
    return bool(re.fullmatch(r"lti-[0-9a-f]{12}", student_id))


class Person(BaseModel):
    subject: str
    role: Role | None
    number: str
    email: str
    name: str
    family_name: str

    @classmethod
    def of(cls, subject: str | int, roles: Collection[str], number: object, about: Mapping[str, Any]) -> Self:
        if not subject:
            raise ValueError("someone has no id")
        number, email, family = text(number), text(about.get("email")), text(about.get("family_name"))
        return cls(
            subject=str(subject),
            role=role_of(roles),
            number="" if fault_of(Student(number)) else number,
            email=email if is_email(email) else "",
            name=text(about.get("name") or f"{text(about.get('given_name'))} {family}"),
            family_name=family,
        )

    @property
    def alias(self) -> str:
        """Stands in for a number or an address that the platform withholds."""
        return f"lti-{sha256(self.subject.encode(errors='replace')).hexdigest()[:12]}"

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, self.number, self.email))) or self.alias


class Launch(BaseModel):
    platform_id: int
    nonce: str
    deployment: str
    person: Person
    context: str
    title: str
    assignment: str
    column_url: str | None
    services: dict[str, Any]
    picking: dict[str, Any] | None
    """The platform's settings, where an instructor is to pick an assignment."""
    is_student_view: bool = False
    """Staff are trying the course as the platform's test student."""

    @classmethod
    def of(cls, platform_id: int, claims: Mapping[str, Any]) -> Self:
        def group(name: str) -> dict[str, Any]:
            return dict(claims.get(name) or {})

        kind, context, grades = claims[f"{CLAIM}message_type"], group(f"{CLAIM}context"), group(_GRADES)
        if kind not in ("LtiResourceLinkRequest", "LtiDeepLinkingRequest"):
            raise Refusal(f"gamegrader does not take a launch of the kind {kind}")
        if not context.get("id"):
            raise Refusal("this launch names no course; open gamegrader from inside one")
        number = group(f"{CLAIM}lis").get("person_sourcedid")
        services = {
            "members": group(_MEMBERS).get("context_memberships_url"),
            "lineitems": grades.get("lineitems"),
            "scope": grades.get("scope"),
        }
        return cls(
            platform_id=platform_id,
            nonce=claims["nonce"],
            deployment=claims[f"{CLAIM}deployment_id"],
            person=Person.of(claims["sub"], claims[f"{CLAIM}roles"], number, claims),
            context=str(context["id"]),
            title=text(context.get("title") or context.get("label") or context["id"]),
            assignment=text(group(f"{CLAIM}custom").get("assignment")),
            column_url=grades.get("lineitem") or None,
            services={name: value for name, value in services.items() if value},
            picking=group(_PICKING) if kind == "LtiDeepLinkingRequest" else None,
            is_student_view=_TEST_USER in claims[f"{CLAIM}roles"],
        )
