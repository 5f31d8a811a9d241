import os
import re

import schemathesis

EXAMPLE_MONITOR_ID = "4815162342108642"
used_keys = set()


def put_dates_in_order(query):
    """INPUT-5: from-date is not after to-date."""
    dates = [query.get("from-date"), query.get("to-date")]
    if all(isinstance(date, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", date) for date in dates):
        if dates != sorted(dates):
            query["from-date"], query["to-date"] = sorted(dates)


def renew_used_key(headers):
    """DURABLE-4: a key that comes again with other fields is rightly refused, and generated keys repeat."""
    key = headers.get("Idempotency-Key")
    if not isinstance(key, str) or not re.fullmatch(r"[ -~]{1,255}", key):
        return
    bare = re.sub(r'["\\ ]', "", key)
    if bare in used_keys and key != '""':
        bare = headers["Idempotency-Key"] = f"renewed-{len(used_keys)}"
    used_keys.add(bare)


@schemathesis.hook
def before_call(context, case, kwargs):
    put_dates_in_order(case.query or {})
    renew_used_key(case.headers or {})
    # SAFE-3: a monitor's id cannot be guessed, so the example's is swapped for one that exists.
    if str((case.path_parameters or {}).get("id")) == EXAMPLE_MONITOR_ID:
        case.path_parameters["id"] = int(os.environ["MONITOR_ID"])
