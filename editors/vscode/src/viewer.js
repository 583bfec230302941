const { spawn } = require("node:child_process");
const { homedir } = require("node:os");
const { createInterface } = require("node:readline");
const vscode = require("vscode");
const { currentFolder } = require("./folders");

/** For each folder, its `mdmem serve` and the promise of its address. */
const viewers = new Map();

function startViewer(program, folder) {
  const child = spawn(program, ["-C", folder, "serve", "--port", "0", "--no-open"], { cwd: homedir() });
  let errors = "";
  child.stderr.on("data", (text) => (errors = `${errors}${text}`.slice(-1000)));
  const address = new Promise((resolve, reject) => {
    createInterface(child.stdout).once("line", resolve);
    child.on("error", reject);
    child.on("close", () => {
      viewers.delete(folder);
      reject(new Error(errors));
    });
  });
  return { child, address };
}

/** An editor in a browser would open the address through its own proxy, without the token. */
async function show(address) {
  if (vscode.env.uiKind === vscode.UIKind.Desktop) {
    // Other users of the machine can read a browser's command line, so it gets an address that works once.
    const singleUse = await (await fetch(address.replace("/?", "/single-use?"))).text();
    await vscode.env.openExternal(vscode.Uri.parse(singleUse));
  } else if (await vscode.window.showInformationMessage(`The viewer runs at ${address} on the server.`, "Copy")) {
    await vscode.env.clipboard.writeText(address);
  }
}

exports.openViewer = async (program) => {
  const folder = (await currentFolder())?.uri.fsPath;
  if (!folder) {
    return;
  }
  if (!viewers.has(folder)) {
    viewers.set(folder, startViewer(program, folder));
  }
  try {
    await show(await viewers.get(folder).address);
  } catch (error) {
    // The error can quote a repository's settings, and VS Code makes a link of `[text](target)`.
    vscode.window.showErrorMessage(`The viewer did not start: ${error.message.replaceAll("](", "] (")}`);
  }
};

exports.stopViewers = () => viewers.forEach(({ child }) => child.kill());
