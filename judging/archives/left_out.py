"""What an archive does not carry, and why. A test holds this list and the tables against the models.

`id` and `study` need no entry: a row that nothing points at gets a new id, and all belong to the one study.
"""

SECRET = "it would let a reader in, or name a person"
CACHE = "it is worked out again when it is needed"
LEASE = "it is a worker's hold on the row, and work starts afresh"
HIDING = "it only hides the row while its import is unfinished"
PIXELS = "it is taken from the picture again"

MODELS = {
    "Credential": SECRET,
    "Origin": "it travels as the column `lot` of queries and documents",
    "ScreenTally": CACHE,
    "Upload": "it waits for one member's check, and is not yet part of the study",
    "Workload": CACHE,
}

FIELDS = {
    "Batch": {"ready": "only finished imports are carried", "discarded": "likewise"},
    "Capture": {"batch": HIDING},
    "Comparison": {"takes": LEASE, "leased_until": LEASE},
    "Connection": {"secrets": SECRET},
    "Document": {
        **{"batch": HIDING, "attempts": LEASE, "takes": LEASE, "due_at": LEASE},
        **{"dhash": PIXELS, "fingerprint": PIXELS},
    },
    "Engine": {"batch": HIDING},
    "Grid": {"key": "it is unique in an installation, so each import draws its own"},
    "Invitation": {
        **dict.fromkeys(["digest", "completion_code", "screen_out_code", "completion_url"], SECRET),
        "revoked": "without its secret no link works, so all arrive revoked",
    },
    "Member": {"batch": HIDING, "user": SECRET, "participant": SECRET},
    "Query": {"batch": HIDING, "version": "it only tells whether a cache is stale"},
    "Run": {"holder": LEASE, "leased_until": LEASE, "takes": LEASE},
    "Schedule": {"next_at": "an imported study has no schedule until a researcher sets one"},
    "Study": {"slug": "the importer names the study", "arriving_at": "it only hides an unfinished import"},
    "Target": {"dhash": PIXELS, "fingerprint": PIXELS},
}

# Details of log entries. `events.py` names those that are carried, so any other stays behind as well.
DETAILS = {
    "account attached": {"account": SECRET},
    "token revoked": {"token": "tokens are not carried"},
    "dashboard shared": {"link": "shared links are not carried", "name": "likewise"},
    "shared link revoked": {"link": "shared links are not carried"},
}
