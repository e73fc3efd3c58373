-- uses clock
-- States one API replica's limits on history. Where replicas differ, the most generous holds: a limit is
-- lowered only once nobody has stated it for a while, and only by a replica that has been there to see that.
local max_age, max_count, watched_ms, lapse_ms = unpack(ARGV)
for name, limit in pairs({max_age_ms = max_age, max_count = max_count}) do
  local held = redis.call('HMGET', RETENTION, name, name .. ':stated')
  local unheard_ms = math.min(now - (tonumber(held[2]) or 0), tonumber(watched_ms))
  if tonumber(limit) >= (tonumber(held[1]) or 0) or unheard_ms >= tonumber(lapse_ms) then
    redis.call('HSET', RETENTION, name, limit, name .. ':stated', now)
  end
end
