const vscode = require("vscode");
const { currentFolder } = require("./folders");

const RECORD = "mdmem.record";
const HEADINGS = { [RECORD]: "Record a memory", "mdmem.supersede": "Supersede the memory" };

/** Middleware for the server's commands. Without it, the server would open a draft or ask in a notification. */
exports.askFirst = async (command, args, next) => {
  if (command === "mdmem.open" && args.length > 1) {
    const items = args.map((memory) => ({ label: memory.title, memory }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "Open which memory?" });
    return picked && next(command, [picked.memory]);
  }
  if (!(command in HEADINGS)) {
    return next(command, args);
  }
  const ask = (prompt, validateInput) =>
    vscode.window.showInputBox({ title: HEADINGS[command], prompt, validateInput, ignoreFocusOut: true });
  const title = await ask("The fact, in one line.", (text) => (text.trim() ? undefined : "A memory needs a title."));
  const body = title && (await ask("Why is it so? You can add more in the file, which opens next."));
  return body === undefined ? undefined : next(command, [{ ...args[0], title, body }]);
};

/** The server's code action knows the symbol or the lines. Where there is none, the memory gets no tie. */
exports.record = async (client) => {
  const editor = vscode.window.activeTextEditor;
  const actions =
    editor?.document.uri.scheme === "file"
      ? await client.sendRequest("textDocument/codeAction", {
          textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document),
          range: client.code2ProtocolConverter.asRange(editor.selection),
          context: { diagnostics: [] },
        })
      : [];
  const tied = actions?.find((action) => action.command.command === RECORD)?.command.arguments[0];
  const folder = tied ? undefined : await currentFolder();
  if (tied || folder) {
    await vscode.commands.executeCommand(RECORD, tied ?? { uri: folder.uri.toString() });
  }
};
