-- Stores a webhook if the stored one is still as expected ('' for a new one). An enabled webhook has a
-- consumer group, which starts at the present end of the stream.
local id, expected, public, secrets, max_webhooks = unpack(ARGV)
local stored = (redis.call('HGET', WEBHOOKS, id) or '') .. (redis.call('HGET', WEBHOOK_SECRETS, id) or '')
if stored ~= expected then return 'conflict' end
if expected == '' and redis.call('HLEN', WEBHOOKS) >= tonumber(max_webhooks) then return 'full' end
redis.call('HSET', WEBHOOKS, id, public)
redis.call('HSET', WEBHOOK_SECRETS, id, secrets)
if cjson.decode(public).enabled then
  redis.pcall('XGROUP', 'CREATE', EVENTS, WEBHOOK_GROUP .. id, '$', 'MKSTREAM')
else
  redis.pcall('XGROUP', 'DESTROY', EVENTS, WEBHOOK_GROUP .. id)
end
return 'saved'
