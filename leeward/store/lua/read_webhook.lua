-- Returns an enabled webhook, its secrets and its oldest unacknowledged entries. All replicas read as one
-- consumer, so whichever delivers next starts with what the last one left unfinished.
local id, count = unpack(ARGV)
local stored = redis.call('HGET', WEBHOOKS, id)
if not (stored and cjson.decode(stored).enabled) then return {} end

local function read(from)
  return redis.pcall('XREADGROUP', 'GROUP', WEBHOOK_GROUP .. id, 'api', 'COUNT', count, 'STREAMS', EVENTS, from)
end

local reply = read('0')
if reply.err then  -- a restored webhook, or a deleted stream
  redis.call('XGROUP', 'CREATE', EVENTS, WEBHOOK_GROUP .. id, '$', 'MKSTREAM')
  return {}
end
if #reply[1][2] == 0 then reply = read('>') end
return {stored, redis.call('HGET', WEBHOOK_SECRETS, id), reply and reply[1][2] or {}}
