/** What the API and the socket send. Times are seconds from the scenario's start. */

// biome-ignore lint/suspicious/noExplicitAny: a value whose shape only a schema or a library knows
export type Untyped = any;

declare global {
  const deck: Untyped;
  const Plotly: Untyped;
}

/** `[lon, lat]`, or `[lon, lat, z_m]`. */
export type Point = number[];
export type Path = (string | number)[];
export type Schema = Record<string, Untyped>;

export interface Problem {
  where: string;
  message: string;
}

export interface Change {
  path: string;
  before: Untyped;
  after: Untyped;
}

/** A change that the server has put into words. */
export interface Difference extends Change {
  label: string;
  unit: string;
}

export interface Study {
  kind: string;
  label: string;
  schema: Schema;
  algorithms: { name: string; description: string }[];
  default_algorithms: string[];
}

export interface Scenario {
  id: string;
  name: string;
  kind: string;
  example: string;
  revision: number;
  document: Untyped;
  files: string[];
}

export interface Run {
  id: string;
  kind: string;
  document: Untyped;
  changes: Change[];
  state: string;
  files: { name: string; url: string }[];
}

export interface Metric {
  name: string;
  label: string;
  unit: string;
  better: "lower" | "higher" | null;
  digits: number;
  help: string;
  headline: boolean;
}

export interface Estimate {
  mean: number | null;
  low: number | null;
  high: number | null;
}

export interface SummaryRow extends Estimate {
  algorithm: string;
  metric: string;
  diff: number | null;
  diff_low: number | null;
  diff_high: number | null;
  verdict: string;
}

export interface Breakdown {
  label: string;
  key: string;
  metrics: Metric[];
  rows: { algorithm: string; key: string; values: Record<string, Estimate> }[];
}

export interface Table {
  type: "table";
  title: string;
  caption: string;
  columns: Metric[];
  rows: (string | number | null)[][];
}

export interface Series {
  name: string;
  x: number[];
  y: (number | null)[];
  low: (number | null)[];
  high: (number | null)[];
}

export interface Chart {
  type: "chart";
  title: string;
  caption: string;
  x: Metric;
  y: Metric;
  series: Series[];
  limit: number | null;
}

export interface HeatMap {
  type: "heat map";
  title: string;
  caption: string;
  x: Metric;
  y: Metric;
  z: Metric;
  x_values: (number | string)[];
  y_values: (number | string)[];
  values: (number | null)[][];
  /** Half of each mean's 95% interval, in a sweep. */
  margins?: (number | null)[][];
}

export type Exhibit = Table | Chart | HeatMap;

export interface Overview {
  answer: string;
  algorithms: string[];
  replications: number;
  metrics: Metric[];
  summary: SummaryRow[];
  breakdowns: Breakdown[];
  exhibits: Exhibit[];
  audit: { violations: number; first: string[] };
  notes: string[];
  distributions?: Exhibit[];
  worst?: { replication: number; algorithm: string } | null;
  /** In a comparison: the entry that each one's differences are from, and what was changed. */
  references?: Record<string, string>;
  variants?: { name: string; changes: Difference[] }[];
  /** In a sweep. */
  points?: number;
  further_exhibits?: Exhibit[];
  /** In a sizing or a stress test. */
  simulations?: number;
}

export interface Curve {
  chart: string;
  unit: string;
  name: string;
  t_s: number[];
  values: number[];
  steps?: boolean;
  limit?: number | null;
}

/** What every study's scene may say. Without `start`, times read as time elapsed. */
export interface Scene {
  duration_s?: number;
  start?: string;
  timezone?: string;
  /** A comparison sends one for each of its scenarios. */
  scenes?: Scene[];
}

export interface Chunk {
  from_s: number;
  until_s: number;
}

export type Frame = { n: number } & (
  | { type: "scene"; scene: Scene; algorithms: string[]; replications: number }
  | { type: "curves"; algorithm: string; curves: Curve[] }
  | { type: "chunk"; algorithm: string; chunk: Chunk }
  | { type: "progress"; progress: number }
  | { type: "notice"; notice: string }
  | { type: "overview"; overview: Overview }
  | { type: "files" | "pruned" }
  | { type: "end"; state: string; error: string; files: string[] }
);
