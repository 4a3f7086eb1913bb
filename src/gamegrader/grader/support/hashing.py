"""A short, stable hash of JSON values."""

import json
from hashlib import sha256


def digest(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]
