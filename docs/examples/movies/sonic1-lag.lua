-- Writes sonic1-lag.csv, beside this script, for lockstep's --lag.
-- In BizHawk: pause, open the movie, load this script in the Lua Console, and unpause.

assert(emu.framecount() == 0, "pause, and play the movie from its beginning, before loading this script")
local last = movie.length()
assert(last > 0, "open the movie before loading this script")

local log = assert(io.open("sonic1-lag.csv", "w"))
log:write("frame,lag,vblank_count\n")

-- Row n is the state once n frames have been played. Its lag is that of the last of them.
local function write_row(lagged)
    local vblank_count = memory.read_u32_be(0xFE0C, "68K RAM")
    log:write(string.format("%d,%d,%d\n", emu.framecount(), lagged and 1 or 0, vblank_count))
    log:flush()
end

write_row(false)
while emu.framecount() < last do
    emu.frameadvance()
    write_row(emu.islagged())
end
log:close()
print("sonic1-lag.csv is complete")
