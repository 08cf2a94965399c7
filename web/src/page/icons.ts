/** The pictures on buttons, which the page names in `data-icon`. */

import * as lucide from "lucide";
import { findAll, makeButton } from "../view/dom";

const ICONS: Record<string, lucide.IconNode | undefined> = {
  advance: lucide.ChevronsRight,
  close: lucide.X,
  copy: lucide.Copy,
  crop: lucide.Crop,
  cut: lucide.Scissors,
  dice: lucide.Dice5,
  download: lucide.Download,
  eraser: lucide.Eraser,
  exercises: lucide.GraduationCap,
  files: lucide.FolderOpen,
  fit: lucide.Maximize,
  flipX: lucide.FlipVertical2,
  flipY: lucide.FlipHorizontal2,
  follow: lucide.LocateFixed,
  go: lucide.ArrowRightToLine,
  guide: lucide.BookOpen,
  hand: lucide.Hand,
  identify: lucide.ScanSearch,
  moon: lucide.Moon,
  move: lucide.Move,
  paste: lucide.ClipboardPaste,
  patterns: lucide.LayoutGrid,
  pause: lucide.Pause,
  pencil: lucide.Pencil,
  play: lucide.Play,
  plus: lucide.Plus,
  redo: lucide.Redo2,
  rename: lucide.TextCursorInput,
  reset: lucide.RotateCcw,
  saved: lucide.Archive,
  select: lucide.SquareDashed,
  step: lucide.StepForward,
  stepBack: lucide.StepBack,
  sun: lucide.Sun,
  trash: lucide.Trash2,
  turn: lucide.RotateCwSquare,
  undo: lucide.Undo2,
  upload: lucide.Upload,
  world: lucide.Globe,
  zoomIn: lucide.ZoomIn,
  zoomOut: lucide.ZoomOut,
};

export function withIcons<T extends HTMLElement>(element: T): T {
  const icons = (element.dataset.icon ?? "").split(" ").flatMap((name) => (ICONS[name] ? [ICONS[name]] : []));
  const attributes = { "aria-hidden": "true", "stroke-width": 1.8 };
  element.prepend(...icons.map((icon) => lucide.createElement(icon, attributes)));
  return element;
}

export function iconButton(icon: string, label: string, click: () => void): HTMLButtonElement {
  return withIcons(makeButton(click, { "data-icon": icon, "aria-label": label, title: label }));
}

export function drawIcons(): void {
  findAll("[data-icon]").forEach(withIcons);
}
