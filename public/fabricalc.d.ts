/** A number, or text as people type it (`"4k"`, `"1 GiB"`, `"3:1"`). `null` asks for the default or for no value. */
export type InputValue = number | bigint | string | boolean | null | readonly (number | string)[];

/** Inputs by their JSON names (`gpus_per_node`); the spelling of links (`gpus-per-node`) works too. */
export type Input = Readonly<Record<string, InputValue | undefined>>;

export interface InputFile {
  name: string;
  content: string | Uint8Array;
}

export type Basis = "exact" | "modelled" | "read" | "measured";

export interface Finding {
  level: "info" | "warning" | "fault";
  code: string;
  message: string;
}

/** What `fabricalc TOOL --json` prints. */
export interface Report {
  tool: string;
  /** With the defaults filled in. */
  input: Record<string, InputValue>;
  /** Its fields depend on the tool. A value that is not known is `null`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  result: Record<string, any>;
  /** For each field of `result`, nested ones by their dotted paths. */
  basis: Record<string, Basis>;
  findings: Finding[];
  /** The fragment that opens this scenario in the page. */
  link: string;
}

/** What is thrown for bad input. Its message is one line that names the value. */
export interface Refusal extends Error {
  /** The input at fault as links spell it, where one input is. */
  input: string | null;
}

/**
 * Runs a tool, on the calling thread.
 * @throws {Refusal}
 */
export function evaluate(tool: string, input?: Input, files?: readonly InputFile[]): Report;

/**
 * Evaluates a link, whole or from its `#`. What could not be read of it is among the findings.
 * @throws {Refusal}
 */
export function open(link: string): Report;
