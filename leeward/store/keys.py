"""Every Redis key and channel. The Lua scripts see these under the same names.

A name that ends in a colon is a prefix.
"""

# Public: what a subscriber may read.
EVENTS = "leeward:events"  # stream of messages
MASKS = "leeward:masks:"  # + camera: stream of masks

# What users stored.
FORMAT = "leeward:format"  # the stored format's version
CAMERAS = "leeward:cameras"  # hash: camera -> Camera
SECRETS = "leeward:secrets"  # hash: camera -> Secrets
REVISIONS = "leeward:revisions"  # hash: camera -> a random word that changes with each edit

# Who runs what.
WORKERS = "leeward:workers"  # hash: worker -> Worker
DEADLINES = "leeward:deadlines"  # sorted set: worker, by when it counts as dead
PULSE = "leeward:pulse"  # when anyone last looked for dead workers
LEASES = "leeward:leases"  # hash: camera -> "worker/microsecond of the claim"
HELD = "leeward:held:"  # + worker: set of its cameras
WAITING = "leeward:waiting"  # set: enabled cameras without a lease
VACANCIES = "leeward:vacancies"  # counts changes to WAITING, so that workers read it only then
ORPHANS = "leeward:orphans"  # sorted set: camera, by when it lost its lease
COSTS = "leeward:costs"  # hash: camera -> cores, as last measured
PROBES = "leeward:probes:"  # + worker: expiring list of connection tests to run
PROBE_REPLY = "leeward:probe-reply:"  # + test: expiring list with its outcome

# What workers report.
STATUSES = "leeward:statuses"  # hash: camera -> Status
LATENCIES = "leeward:latencies"  # hash: worker -> its histograms
ONLINE = "leeward:online"  # set: cameras last announced as online
OPEN = "leeward:open:"  # + camera: hash: event id -> the end to publish should its worker vanish
SENT = "leeward:sent:"  # + publisher: the number of its last message; expires
COUNTS = "leeward:counts"  # hash: "camera type" -> messages published
PREVIEW = "leeward:preview:"  # + "camera:kind": Pub/Sub channel of JPEGs

# History.
RETENTION = "leeward:retention"  # hash: max_age_ms and max_count of EVENTS, and when each was stated
INDEX = "leeward:index:"  # + "camera:type:zone", each part maybe empty: stream of the ids that match
INDEXED = "leeward:indexed"  # the last id that the indexes cover
RESTORING = (
    "leeward:restoring:"  # + a random word: expiring stream, renamed to EVENTS when a restore is whole
)
INDEXES = "leeward:indexes"  # sorted set: index, by the millisecond of its last id
BLOCKS = "leeward:blocks"  # list: the ids and times that each run of messages spans

# Notifiers. The first two hold what users stored.
WEBHOOKS = "leeward:webhooks"  # hash: webhook -> Webhook
WEBHOOK_SECRETS = "leeward:webhook-secrets"  # hash: webhook -> its whole URL and its signing secret
DELIVERIES = "leeward:deliveries"  # hash: webhook -> Delivery
WEBHOOK_GROUP = "webhook:"  # + webhook: its consumer group on EVENTS
DUTY = "leeward:duty:"  # + notifier: the API replica that runs it; expires

# Access.
USED_LINK = "leeward:used-link:"  # + sign-in link: it has been used; expires after the link does
