-- Edits cell.c as a user would, after the set-up from docs/editor.md, and prints what it saw.
local function await(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end, 10),
         vim.inspect(vim.diagnostic.get(0)))
  return vim.diagnostic.get(0)
end

local function ask(method, parameters)
  return select(2, next(vim.lsp.buf_request_sync(0, method, parameters, 60000))).result
end

local function session()
  local seen = {}
  vim.cmd('edit cell.c')
  vim.api.nvim_buf_set_lines(0, -1, -1, true,
    { '// jvm-layout: offset a.Cell.value', 'enum { /* é😀 */ VALUE = 16 };' })
  local found = await(1)[1]
  seen.message = found.message
  seen.marked = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)

  vim.fn.cursor(found.lnum + 1, found.col + 1)
  local range = vim.lsp.util.make_range_params()
  range.context = { diagnostics = {} }
  vim.lsp.util.apply_workspace_edit(ask('textDocument/codeAction', range)[1].edit, 'utf-16')
  await(0)
  seen.fixed = vim.fn.getline('$')

  vim.fn.cursor(2, 9)
  seen.hover = ask('textDocument/hover', vim.lsp.util.make_position_params()).contents.value

  vim.cmd('split jvm-layout.yaml | %s/int value/float value/ | wincmd p')
  seen.after_spec_edit = await(1)[1].code
  io.stdout:write(vim.json.encode(seen))
end

local worked, reason = pcall(session)
if not worked then io.stderr:write(reason) end
vim.cmd(worked and 'qall!' or 'cquit!')
