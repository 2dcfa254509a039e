// What a scene is asked and what it replies. `crates/figures/src/scene/explorer.rs` is the other side.

/** A stretch of the fabric, which runs from 0 to 1. */
export type Range = [number, number];

/** What the reader has chosen to see, apart from the stretch. */
export interface Choices {
  layers: number[];
  colourBy: number;
  alone: [classing: number, which: number] | null;
  teams: number | null;
  phase: [story: number, phase: number] | null;
  chosen: string | null;
}

export interface Story {
  title: string;
  phases: { caption: string; range: Range }[];
}

export interface Controls {
  gutter: number;
  devices: number;
  narrowest: number;
  /** Names that the search would find. */
  examples: string[];
  /** What selecting a switch does at once. */
  atOnce: { label: string; input: string } | null;
  layers: string[];
  classings: { title: string; labels: string[] }[];
  /** Custom properties of the stylesheet. Empty where classes have no colours. */
  hues: string[];
  teams: string[];
  stories: Story[];
  chosen: string | null;
}

export interface Choice {
  label: string;
  action: Record<string, { input: string; value: string }>;
  isImmediate: boolean;
}

export interface Target {
  name: string | null;
  text: string;
  range: Range;
  choices: Choice[];
  width: number;
}

export interface Line {
  kind: string;
  text: string;
  name: string | null;
  range: Range | null;
}
