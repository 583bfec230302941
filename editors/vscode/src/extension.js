// Starts `mdmem lsp`, and adds what the protocol cannot ask for: a quick pick, input boxes and a browser.
const { execFile } = require("node:child_process");
const { homedir } = require("node:os");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { askFirst, record } = require("./recording");
const { search } = require("./search");
const { openViewer, stopViewers } = require("./viewer");

/** Resolves to the running client, or to undefined if mdmem cannot be run. */
let starting = Promise.resolve();

function program() {
  return vscode.workspace.getConfiguration("mdmem").get("path") || "mdmem";
}

async function start() {
  // Windows looks for a program in the current folder first, so that must not be a cloned repository.
  const options = { cwd: homedir() };
  try {
    await promisify(execFile)(program(), ["lsp", "--help"], options);
  } catch (error) {
    sayHowToInstall(error);
    return undefined;
  }
  const client = new LanguageClient(
    "mdmem",
    { command: program(), args: ["lsp"], options },
    { documentSelector: [{ scheme: "file" }], middleware: { executeCommand: askFirst } },
  );
  await client.start();
  return client;
}

async function sayHowToInstall(error) {
  const cause = error.code === "ENOENT" ? "was not found" : "has no language server, or does not start";
  const remedy = "Install it with `pipx install .` in a clone of mdmem, or set mdmem.path to the command.";
  if (await vscode.window.showErrorMessage(`"${program()}" ${cause}. ${remedy}`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mdmem.path");
  }
}

function restart() {
  starting = stop().then(start);
  return starting;
}

async function stop() {
  const client = await starting.catch(() => undefined);
  await client?.stop();
}

/** Tries once more first, since mdmem may have been installed meanwhile. */
function withClient(command) {
  return async () => {
    const client = (await starting) ?? (await restart());
    return client && command(client);
  };
}

// VS Code calls this only in a trusted workspace: see `untrustedWorkspaces` in package.json.
exports.activate = (context) => {
  restart();
  context.subscriptions.push(
    vscode.commands.registerCommand("mdmem.search", withClient(search)),
    vscode.commands.registerCommand("mdmem.recordMemory", withClient(record)),
    vscode.commands.registerCommand(
      "mdmem.openViewer",
      withClient(() => openViewer(program())),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("mdmem.path") && restart()),
  );
};

exports.deactivate = () => {
  stopViewers();
  return stop();
};
