/** The tool in hand, and the buttons that act on the world. */

import type { Action } from "../core/records";
import type { World } from "../core/world";
import { find, findAll, onClick } from "../view/dom";
import { listenForGestures, type Tool } from "../view/gestures";
import type { Screen } from "../view/screen";
import { copyText, pastedText } from "./output";
import { clearMessages, note, report } from "./messages";
import { focusCells } from "./panels";

export class Editor {
  tool: Tool = "pan";
  private unfinishedCopies = 0;
  /** Whether the latest copy was made here. One can have been made elsewhere once the page has lost the focus. */
  private hasOwnCopy = false;

  constructor(
    private readonly world: World,
    private readonly screen: Screen,
    private readonly placeText: (text: string) => Promise<void>,
  ) {
    listenForGestures(screen, world, { tool: () => this.tool, takesWheel: () => true });
    onClick("#tools [data-tool]", (button) => this.choose(button.dataset.tool as Tool));
    onClick("[data-action]", (button) => {
      if (button.ariaDisabled !== "true") this.act(button.dataset.action as Action);
    });
    world.on("status", ({ canUndo, canRedo, selection, isPlacing }) => {
      find("[data-action=undo]").ariaDisabled = String(!canUndo);
      find("[data-action=redo]").ariaDisabled = String(!canRedo);
      find("#selection").hidden = !selection && !isPlacing;
      find(".of-selection").hidden = isPlacing;
      screen.canvas.dataset.cursor = isPlacing ? "place" : this.tool;
    });
    addEventListener("blur", () => (this.hasOwnCopy = false));
    this.showTool();
  }

  /** Drawing pauses the world, in which a lone cell would die at once. */
  choose(tool: Tool): void {
    if (tool === "draw") this.world.act("pause");
    if (tool !== "select" && this.world.status?.selection) this.world.act("letGo");
    this.tool = tool;
    this.showTool();
  }

  act(action: Action): void {
    clearMessages(".error");
    if (action === "selectAll") this.choose("select");
    if (action === "copy" || action === "cut") this.copy(action).catch(report);
    else if (action === "paste" && !this.hasOwnCopy) this.pasteFromOutside().catch(report);
    else this.world.act(action);
    // What is picked up is moved by the arrow keys.
    if (action === "lift" || action === "paste") focusCells();
  }

  /** Whether copied cells are still on their way to the clipboard. */
  get isCopying(): boolean {
    return this.unfinishedCopies > 0;
  }

  private async copy(action: Action): Promise<void> {
    [this.unfinishedCopies, this.hasOwnCopy] = [this.unfinishedCopies + 1, true];
    const copied = Promise.all([this.world.call("act", action), this.world.call("copied")]);
    try {
      const isShared = await copyText(copied.then(([, text]) => text));
      note(isShared ? "copied as RLE" : "copied, for the Paste button only; Files saves a selection");
    } catch (error) {
      this.hasOwnCopy = false;
      throw error;
    } finally {
      this.unfinishedCopies -= 1;
    }
  }

  private async pasteFromOutside(): Promise<void> {
    const text = await pastedText();
    await (text ? this.placeText(text) : this.world.call("act", "paste"));
  }

  private showTool(): void {
    for (const button of findAll("#tools [data-tool]"))
      button.ariaPressed = String(button.dataset.tool === this.tool);
    this.screen.canvas.dataset.cursor = find("main").dataset.tool = this.tool;
    this.screen.showsCursor = this.tool !== "pan";
    this.screen.redraw();
  }
}
