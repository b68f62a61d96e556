export interface Persona {
  /** A few words for the pane's title, such as "architecture". */
  title: string;
  /** Markdown that opens the first message. */
  brief: string;
}

export interface Role {
  persona: Persona;
  /** The seat that takes this role when it sits. */
  prefer: string | null;
  /** 2 for a role whose score counts double when it has a counting finding in the dimension. */
  weight: number;
}

export interface PresetDimension {
  id: string;
  weight: number;
  /** One line that tells a seat what is scored. 100 is always the favourable end. */
  guide: string;
}

export interface ForbiddenPattern {
  id: string;
  /** A regular expression, tried on each added line. */
  pattern: string;
  title: string;
  dimension: string;
}

/** A preset with its personas read in. A run stores it whole, so that later edits never change an old run. */
export interface Preset {
  name: string;
  description: string;
  keywords: string[];
  /** Names of documents, which win a tie. */
  documents: string[];
  /** Words that decide only when nothing else matches. */
  generic_keywords: string[];
  roles: Role[];
  /** The roles to fill instead when a default seat is absent. */
  fallback_roles: Role[] | null;
  /** The persona of members beyond the roles. */
  general: Persona;
  chairman: Persona;
  dimensions: PresetDimension[];
  /** Best first. Empty when the grade is the verdict. */
  verdicts: { label: string; min: number }[];
  forbidden: ForbiddenPattern[];
  /** Reviews code: with no subject flag it takes the branch's change. */
  code: boolean;
  /** Leads with PASS or FAIL. */
  gate: boolean;
  web: boolean;
  /** Each recommendation needs its tradeoff and a probing question. */
  skeptic: boolean;
}

/** The preset that a request goes to, and why. */
export interface Route {
  preset: string;
  /** For the user, such as `--preset` or `the words "market", "stocks"`. */
  because: string;
}
