-- Redis's clock is the only one that leases depend on.
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- Runs writes that are soon repeated anyway, keeping them out of the append-only file.
local function without_disk(write)
  redis.set_repl(redis.REPL_REPLICA)
  write()
  redis.set_repl(redis.REPL_ALL)
end
