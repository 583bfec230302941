-- Uses Neovim's own LSP functions as a user would, and prints what it saw as JSON.
local seen = {}

local function wait(what, condition)
  local result
  assert(vim.wait(60000, function() result = condition(); return result end, 20), "waited in vain for " .. what)
  return result
end

local function choose(title)
  vim.ui.select = function(items, _, chosen)
    chosen(vim.iter(items):find(function(item) return item.action.title:find(title, 1, true) end))
  end
  vim.lsp.buf.code_action()
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function run()
  vim.cmd.edit(vim.fn.glob("memories/*gateway*"))
  local memory = vim.api.nvim_get_current_buf()
  vim.cmd.edit("payments.py")
  local code = vim.api.nvim_get_current_buf()
  seen.lenses = wait("lenses", function()
    local titles = vim.tbl_map(function(each) return each.lens.command.title end, vim.lsp.codelens.get({ bufnr = code }))
    return #titles > 0 and titles
  end)

  vim.api.nvim_win_set_cursor(0, { 6, 6 })
  vim.cmd.normal("K")
  seen.hover = text_of(vim.api.nvim_win_get_buf(wait("a hover", function() return vim.b[code].lsp_floating_preview end)))

  local function edit()
    vim.cmd([[8substitute/timeout=30)/label="💳 支付", timeout=10)/]])
    return wait("a warning", function() return vim.diagnostic.get(code)[1] end)
  end
  local warning = edit()
  seen.warning = { vim.diagnostic.severity[warning.severity], warning.message }
  seen.marked = vim.api.nvim_buf_get_text(code, warning.lnum, warning.col, warning.end_lnum, warning.end_col, {})[1]
  vim.cmd.undo()
  wait("the warning to clear", function() return #vim.diagnostic.get(code) == 0 end)

  edit()
  choose("Confirm")
  wait("the confirmation", function() return vim.bo[memory].modified and #vim.diagnostic.get(code) == 0 end)
  seen.confirmed = text_of(memory)

  vim.api.nvim_win_set_cursor(0, { 16, 6 })
  choose("Record a memory about receipt")
  wait("a draft", function() return vim.api.nvim_buf_get_name(0):find("NEW_MEMORY") end)
  vim.api.nvim_buf_set_lines(0, 0, 1, true, { "# Receipts show cents", "", "Accounting asked for it." })
  vim.cmd("silent write")
  wait("the new memory", function() return vim.fn.glob("memories/*receipts*") ~= "" end)
end

vim.schedule(function()
  local ok, failure = pcall(run)
  seen.failure = not ok and failure or nil
  io.stdout:write(vim.json.encode(seen))
  vim.cmd("qall!")
end)
