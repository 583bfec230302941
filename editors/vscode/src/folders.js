const vscode = require("vscode");

/** The active file's workspace folder, the only one, or the one that the user picks. */
exports.currentFolder = async () => {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    vscode.window.showInformationMessage("Open the folder of a repository first.");
    return undefined;
  }
  const editor = vscode.window.activeTextEditor;
  const active = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
  return active ?? (folders.length === 1 ? folders[0] : vscode.window.showWorkspaceFolderPick());
};
