/** The tool in hand, and the buttons that act on the world. */

import type { Action } from "../core/records";
import type { World } from "../core/world";
import { find, findAll, onClick } from "../view/dom";
import { listenForGestures, type Tool } from "../view/gestures";
import type { Screen } from "../view/screen";
import { copyText } from "./output";
import { clearMessages, note, report } from "./messages";

export class Editor {
  tool: Tool = "pan";
  private unfinishedCopies = 0;

  constructor(
    private readonly world: World,
    private readonly screen: Screen,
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
    else this.world.act(action);
    // What is picked up is moved by the arrow keys.
    if (action === "lift" || action === "paste") this.screen.canvas.focus();
  }

  /** Whether copied cells are still on their way to the clipboard. */
  get isCopying(): boolean {
    return this.unfinishedCopies > 0;
  }

  private async copy(action: Action): Promise<void> {
    this.unfinishedCopies += 1;
    try {
      await this.world.call("act", action);
      const text = await this.world.call("copied");
      const isShared = text !== undefined && (await copyText(text));
      note(isShared ? "copied as RLE" : "copied, for the Paste button only; Files saves a selection");
    } finally {
      this.unfinishedCopies -= 1;
    }
  }

  private showTool(): void {
    for (const button of findAll("#tools [data-tool]"))
      button.ariaPressed = String(button.dataset.tool === this.tool);
    this.screen.canvas.dataset.cursor = this.tool;
    this.screen.showsCursor = this.tool !== "pan";
    this.screen.redraw();
  }
}
