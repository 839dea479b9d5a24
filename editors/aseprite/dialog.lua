-- The menu item and its dialog.

local frames = require "frames"
local request = require "request"

local AUTOMATIC = "automatic"
--- Seconds between two looks at the command, which writes its status five times a second.
local POLL_SECONDS = 0.25
--- Characters in a line of a message. A label does not wrap, and this fits a small screen.
local LINE_LENGTH = 70
--- The fields that are flags of `animate`. One left empty or automatic is not passed.
local FLAGS = { "action", "description", "mode", "fps", "motion", "url" }

local dialog, timer, job

local function trim(text)
  return text:match("^%s*(.-)%s*$")
end

--- Shows a message without blocking. app.alert would read the "--" of a flag as a separator.
local function report(title, text)
  local box = Dialog(title)
  for paragraph in text:gmatch("[^\r\n]+") do
    local line = ""
    for word in paragraph:gmatch("%S+%s*") do
      if line ~= "" and #line + #word > LINE_LENGTH then
        box:label { text = line }:newrow()
        line = ""
      end
      line = line .. word
    end
    box:label { text = line }:newrow()
  end
  box:button { text = "OK" }:show { wait = false }
end

local function showState(text)
  dialog:modify { id = "status", text = text }
  dialog:modify { id = "animate", enabled = job == nil }
  dialog:modify { id = "cancel", enabled = job ~= nil }
  dialog:modify { id = "add", enabled = job ~= nil and job.status ~= nil }
end

local function finish(text)
  job = nil
  showState(text)
end

local function fail(reason)
  finish("Failed")
  report("spritereel failed", tostring(reason))
end

local function start(fields)
  local sprite = app.sprite or error("Open a sprite first.", 0)
  if trim(fields.action) == "" then error("Say in Action what it does, such as: walks", 0) end
  local frameNumber = app.frame.frameNumber
  local box = frames.drawingBounds(sprite, frameNumber)
  local folder = request.newFolder()
  -- A copy in Aseprite's format keeps the layers, whose names give the puppet its parts.
  local copy = app.fs.joinPath(folder, "sprite.aseprite")
  sprite:saveCopyAs(copy)
  local args = {
    "animate", copy,
    "--sheet-index=" .. frameNumber - 1,
    "--sprite-scale=1",
    -- In the middle, so that a sprite that turns round stays in its place.
    ("--pivot=%d,%d"):format(box.width // 2, box.height),
    "--out=" .. app.fs.joinPath(folder, "run"),
  }
  for _, flag in ipairs(FLAGS) do
    local value = trim(fields[flag])
    if value ~= "" and value ~= AUTOMATIC then table.insert(args, "--" .. flag .. "=" .. value) end
  end
  request.start(folder, trim(fields.command), args)
  job = {
    folder = folder,
    spriteId = sprite.id,
    foot = { x = box.x + box.width // 2, y = box.y + box.height },
    name = trim(fields.tag) ~= "" and trim(fields.tag) or trim(fields.action),
    enlarge = fields.enlarge,
  }
  showState("Starting")
  timer:start()
end

local function addResult()
  local result, sprite = job.status.result, nil
  for _, open in ipairs(app.sprites) do
    if open.id == job.spriteId then sprite = open end
  end
  if not sprite then return fail("The sprite was closed. Its animation is in " .. result.out) end
  local sheet = json.decode(request.read(app.fs.joinPath(result.out, "spritesheet.json")))
  local tag, hidden = frames.add(sprite, job, result, sheet.frames)
  local lines = { ('Added %d frames as "%s".'):format(tag.frames, tag.name) }
  if hidden then
    table.insert(lines, "Some art lies outside the canvas. Sprite > Canvas Size shows it.")
  end
  table.insert(lines, "Verdict: " .. result.verdict)
  for _, list in ipairs { result.reasons, job.status.notes } do
    for i = 1, #list do table.insert(lines, list[i]) end
  end
  table.insert(lines, "The run is in " .. result.out)
  finish("Done")
  report("spritereel", table.concat(lines, "\n"))
end

--- A sprite can be locked, as during a brush stroke. The result then waits for another try.
local function tryToAdd()
  local ok, reason = pcall(addResult)
  if ok then return end
  showState("Ready to add")
  report("spritereel failed", tostring(reason) .. "\nPress Add frames to try again.")
end

local function describe(progress)
  if not progress then return "Starting" end
  local share = progress.done and (progress.total or 0) > 0
    and (" (%.0f%%)"):format(100 * progress.done / progress.total)
  return progress.step .. ": " .. progress.message .. (share or "")
end

local function poll()
  -- Reading may open a permission prompt, during which the timer would go on ticking.
  timer:stop()
  local ok, status = pcall(request.status, job.folder)
  if not job then return end
  if not ok then
    pcall(request.cancel, job.folder)
    fail(status)
  elseif status.state == "running" then
    showState(job.cancelled and "Cancelling" or describe(status.progress))
    timer:start()
  elseif status.state == "cancelled" or job.cancelled then
    finish("Cancelled")
  elseif status.state == "done" then
    job.status = status
    tryToAdd()
  else
    fail(status.error)
  end
end

local function cancel()
  if job.status then return finish("Cancelled") end
  request.cancel(job.folder)
  job.cancelled = true
  showState("Cancelling")
end

local function onClose()
  local left = job
  timer:stop()
  dialog, job = nil, nil
  if left then request.cancel(left.folder) end
end

local function open(saved)
  if dialog then return end
  local function entry(id, label, default)
    dialog:entry { id = id, label = label, text = saved[id] or default or "" }
  end
  local function choice(id, label, options)
    dialog:combobox { id = id, label = label, option = saved[id] or AUTOMATIC, options = options }
  end
  local function animate()
    local fields = dialog.data
    for _, id in ipairs { "command", "enlarge", table.unpack(FLAGS) } do saved[id] = fields[id] end
    local ok, reason = pcall(start, fields)
    if not ok then fail(reason) end
  end
  timer = Timer { interval = POLL_SECONDS, ontick = poll }
  dialog = Dialog { title = "Animate with spritereel", onclose = onClose }
  entry("action", "Action", "walks")
  entry("description", "Description")
  entry("tag", "Tag")
  choice("mode", "Plays", { AUTOMATIC, "loop", "once" })
  entry("fps", "Frames a second")
  dialog:check { id = "enlarge", text = "Enlarge the canvas", selected = saved.enlarge == true }
  dialog:separator {}
  choice("motion", "Motion", { AUTOMATIC, "puppet", "wan" })
  entry("url", "ComfyUI address")
  entry("command", "Command", "spritereel")
  -- The dialog takes its width from the first text, and progress needs room.
  dialog:label { id = "status", text = "Animates this frame, and adds the result after the last." }
  dialog:button { id = "animate", text = "Animate", focus = true, onclick = animate }
  dialog:button { id = "add", text = "Add frames", enabled = false, onclick = tryToAdd }
  dialog:button { id = "cancel", text = "Cancel", enabled = false, onclick = cancel }
  dialog:show { wait = false }
end

function init(plugin)
  plugin:newCommand {
    id = "SpritereelAnimate",
    title = "Animate with spritereel...",
    group = "sprite_crop",
    onenabled = function() return app.sprite ~= nil end,
    onclick = function() open(plugin.preferences) end,
  }
end

function exit()
  if dialog then dialog:close() end
end
