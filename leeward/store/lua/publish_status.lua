-- uses clock stream
-- Fenced. Any open event but the owner's own is left over from a crash or a failover, and is ended.
-- Returns 0 if the owner's own event is no longer open.
local camera, lease, status, event_id, time = unpack(ARGV)
if redis.call('HGET', LEASES, camera) == lease then
  without_disk(function() redis.call('HSET', STATUSES, camera, status) end)
  end_events(camera, time, 'its worker stopped', event_id)
end
return event_id == '' and 1 or redis.call('HEXISTS', OPEN .. camera, event_id)
