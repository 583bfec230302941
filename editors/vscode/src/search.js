const vscode = require("vscode");

const PAUSE_MS = 100;

/** VS Code's own list of workspace symbols hides a hit whose title lacks the typed letters. This one does not. */
exports.search = (client) => {
  const pick = vscode.window.createQuickPick();
  let timer;

  async function update() {
    const query = pick.value;
    pick.busy = true;
    const symbols = await client.sendRequest("workspace/symbol", { query });
    if (query === pick.value) {
      pick.items = (symbols ?? []).map((symbol) => ({
        label: symbol.name,
        description: symbol.containerName,
        uri: vscode.Uri.parse(symbol.location.uri),
        alwaysShow: true,
      }));
      pick.busy = false;
    }
  }

  pick.placeholder = "Search the memories";
  pick.onDidChangeValue(() => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  pick.onDidAccept(() => pick.selectedItems.forEach((item) => vscode.window.showTextDocument(item.uri)));
  pick.onDidHide(() => {
    clearTimeout(timer);
    pick.dispose();
  });
  pick.show();
  return update();
};
