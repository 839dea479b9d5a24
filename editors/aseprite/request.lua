-- Runs `spritereel request` in the background, and follows it through the files in its folder.

local request = {}

local join = app.fs.joinPath

local function write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  file:close()
end

--- A file's text, or nil if it is not there or cannot be opened just now.
function request.read(path)
  local file = app.fs.isFile(path) and io.open(path, "rb")
  if not file then return nil end
  local text = file:read("a")
  file:close()
  return text
end

function request.newFolder()
  local folder = join(app.fs.tempPath, ("spritereel-%d-%d"):format(os.time(), math.random(1 << 30)))
  app.fs.makeDirectory(folder)
  if not app.fs.isDirectory(folder) then error("Cannot create the folder " .. folder, 0) end
  return folder
end

local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

-- Both launchers leave a file named `ended`, so that a command that dies or is missing is noticed.

local function launchOnUnix(folder, command)
  -- An app started from the desktop lacks the shell's PATH, and the command needs deno on it.
  local path = 'export PATH="$PATH:$HOME/.deno/bin:/opt/homebrew/bin:/usr/local/bin"'
  local line = "(cd %s || exit; %s; %s request %s 2>log.txt; : >ended) </dev/null >/dev/null &"
  local program = command:gsub("^~/", function() return os.getenv("HOME") .. "/" end)
  local file = join(folder, "request.json")
  return os.execute(line:format(quote(folder), path, quote(program), quote(file)))
end

local function launchOnWindows(folder, command)
  -- cmd.exe reads these even between quotes.
  if command:find('["%%^]') then error(command .. ' may not contain ", % or ^.', 0) end
  write(join(folder, "run.cmd"), table.concat({
    "chcp 65001 >nul",
    ('call "%s" request request.json 2>log.txt'):format(command),
    "type nul >ended",
  }, "\r\n"))
  -- os.execute reads its text in the system's code page, which garbles a user name that is not ASCII.
  -- So cmd.exe expands the variable that Windows took app.fs.tempPath from: the first that is set.
  local temp = os.getenv("TMP") and "%TMP%" or os.getenv("TEMP") and "%TEMP%" or "%USERPROFILE%"
  local line = 'start "" /min /d "%s\\%s" cmd /c .\\run.cmd'
  return os.execute(line:format(temp, app.fs.fileName(folder)))
end

--- Returns at once. `args` travel in a file, so that no shell sees them.
function request.start(folder, command, args)
  write(join(folder, "request.json"), json.encode({ version = 1, args = args }))
  local launch = app.fs.pathSeparator == "\\" and launchOnWindows or launchOnUnix
  if not launch(folder, command) then error("Cannot start " .. command, 0) end
end

--- What `status.json` says, or the like for a command that has not started or has died.
function request.status(folder)
  -- In this order, a command that ends between the two looks is not taken for dead.
  local ended = app.fs.isFile(join(folder, "ended"))
  local text = request.read(join(folder, "status.json"))
  local status = text and json.decode(text) or { state = "running" }
  if status.state ~= "running" or not ended then return status end
  return {
    state = "failed",
    error = "spritereel stopped without a result. Check that Command is its full path.\n"
      .. (request.read(join(folder, "log.txt")) or ""),
  }
end

function request.cancel(folder)
  write(join(folder, "cancel"), "")
end

return request
