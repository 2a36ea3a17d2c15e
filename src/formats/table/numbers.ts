import { InputError, quote } from '../../base/errors.js';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
type DecimalMark = (typeof DECIMAL_MARKS)[number];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** 1,234 or 1.234: three decimals, or a thousand and more. */
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** The whole of a number under each mark, with its thousands grouped or not. */
const FORMS: Record<DecimalMark, RegExp> = {
  point: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  comma: /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};

/** NaN unless `text` is a decimal number. `Number` alone would also take '', '0x1f' and 'Infinity'. */
export function plainNumber(text: string): number {
  return PLAIN.test(text) ? Number(text) : NaN;
}

/** Whether `text` is a number under either decimal mark. */
export function looksNumeric(text: string): boolean {
  return marksOf(tidy(text)).length > 0;
}

function tidy(text: string): string {
  return text.trim().replace(/^−/, '-');
}

function marksOf(text: string): DecimalMark[] {
  return DECIMAL_MARKS.filter((mark) => FORMS[mark].test(text));
}

export type NumberReader = Pick<NumberColumn, 'read' | 'normalize'>;

/** A duration, as spreadsheets and pandas write it. */
const DURATION = /^(?:(\d+) days?,? )?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$/;

/** Returns the function that reads a column of costs. They are all numbers, or all durations, which are read as seconds. */
export function costReader(name: string, numbers: NumberReader): (text: string) => number {
  let [duration, plain] = ['', ''];
  return (text) => {
    const parts = text.includes(':') ? DURATION.exec(text) : undefined;
    if (parts === null && /^\d+:\d\d$/.test(text))
      throw new InputError(`${name} ${quote(text)} could be hours or minutes. Write it as h:mm:ss`);
    const value = parts
      ? [86_400, 3600, 60, 1].reduce((sum, unit, i) => sum + unit * Number(parts[i + 1]?.replace(',', '.') ?? 0), 0)
      : numbers.read(text);
    if (parts) duration = text;
    else if (value > 0) plain = text;
    if (duration && plain)
      throw new InputError(`${name} has the duration ${duration} and the number ${plain}, whose unit is not known`);
    return value;
  };
}

interface Evidence {
  proof: [DecimalMark, string][];
  assumed?: { mark: DecimalMark; text: string };
}

/** The columns of numbers in a table of text. */
export class NumberColumns {
  private readonly columns: NumberColumn[] = [];

  constructor(
    private readonly sample: string[][],
    private readonly delimiter: string,
    private readonly given?: DecimalMark,
  ) {}

  /** With no `column`, one reader is for the whole table. */
  add(name: string, column?: number): NumberColumn {
    const sample =
      column === undefined ? this.sample.flat().slice(0, 1000) : this.sample.map((row) => row[column] ?? '');
    this.columns.push(new NumberColumn(name, sample, this.delimiter === ';' ? 'comma' : undefined, this.given));
    return this.columns[this.columns.length - 1];
  }

  /** The evidence of every column, as text that can be compared and sent. */
  get evidence(): string {
    return JSON.stringify(this.columns.map((column) => column.evidence));
  }

  set evidence(text: string) {
    for (const [i, evidence] of (JSON.parse(text) as Evidence[]).entries()) this.columns[i].evidence = evidence;
  }
}

/**
 * Reads the numbers of one column. Most say for themselves which mark is the decimal one. One that could go either
 * way, such as 1,234, follows the rest of its column, and is refused if that leaves it open or points both ways.
 */
export class NumberColumn {
  private proof = new Map<DecimalMark, string>();
  private readonly hasSmallWholes: boolean;
  private assumed?: Evidence['assumed'];

  /** `usual` is the mark that goes with the file's delimiter, if any, and `given` the one from `--decimal`. */
  constructor(
    private readonly name: string,
    sample: string[],
    private readonly usual?: DecimalMark,
    private readonly given?: DecimalMark,
  ) {
    this.hasSmallWholes = sample.some((text) => /^\d{1,3}$/.test(text));
    for (const text of sample) {
      const marks = marksOf(tidy(text));
      if (marks.length === 1) this.proof.set(marks[0], text);
    }
  }

  /** All that the values so far have shown of the decimal mark. */
  get evidence(): Evidence {
    return { proof: [...this.proof], assumed: this.assumed };
  }

  set evidence({ proof, assumed }: Evidence) {
    this.proof = new Map(proof);
    this.assumed = assumed;
  }

  read(text: string): number {
    if (this.assumed?.mark === 'point' && this.usual === 'comma') this.checkSmallWhole(text);
    const quick = shortNumber(text, this.isSettled());
    const value = Number.isNaN(quick) ? Number(this.normalize(text)) : quick;
    if (Number.isFinite(value)) return value + 0;
    throw new InputError(`${this.name} ${quote(text)} is too large`);
  }

  /** The number as JavaScript writes it, with the digits that the user gave. */
  normalize(field: string): string {
    if (this.isSettled() && PLAIN.test(field)) return field;
    const text = tidy(field);
    const marks = marksOf(text).filter((mark) => mark === (this.given ?? mark));
    if (marks.length === 0) {
      throw new InputError(text === '' ? `${this.name} is blank` : `${this.name} must be a number, not ${quote(text)}`);
    }
    if (marks.length === 1 && !this.proof.has(marks[0])) this.proof.set(marks[0], text);
    const mark = marks.length === 2 && EITHER.test(text) ? this.settle(text) : marks[0];
    for (const [proven, witness] of this.proof) {
      if (this.assumed && this.assumed.mark !== proven) throw this.ambiguous(this.assumed.text, witness);
    }
    return mark === 'point' ? text.replace(/[,'’\s]/g, '') : text.replace(/[.'’\s]/g, '').replace(',', '.');
  }

  /** Refuses a whole number under 1000 after 1.200 was read as a decimal. `settle` sees those only in the sample. */
  private checkSmallWhole(text: string): void {
    if (this.proof.size === 0 && /^\d{1,3}$/.test(text)) throw this.ambiguous(this.assumed?.text ?? '', text);
  }

  /** Whether the column is known to have decimal points. */
  private isSettled(): boolean {
    const hasPoints = this.given ? this.given === 'point' : this.proof.size === 1 && this.proof.has('point');
    return hasPoints && this.assumed?.mark !== 'comma';
  }

  private settle(text: string): DecimalMark {
    const [proven] = this.proof.keys();
    const own = text.includes('.') ? 'point' : 'comma';
    // Among semicolons, 1.200 beside 950 is how a spreadsheet shows whole numbers.
    const plausible = own === 'point' ? this.usual !== 'comma' || !this.hasSmallWholes : this.usual === 'comma';
    const mark = this.assumed?.mark ?? proven ?? (plausible ? own : undefined);
    // 1.234 or 1,234 is read as over a thousand only if another value proves the decimal mark.
    if (!mark || (mark !== own && mark !== proven)) throw this.ambiguous(text, this.assumed?.text);
    this.assumed ??= { mark, text };
    return mark;
  }

  private ambiguous(text: string, witness?: string): InputError {
    const beside = witness === undefined ? '' : ` in a column that also has ${quote(witness)}`;
    return new InputError(
      `${this.name} ${quote(text)}${beside} could have three decimals or be over a thousand. Give --decimal point or --decimal comma`,
    );
  }
}

const POWERS = Float64Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

/**
 * The commonest cases without a regular expression, or else NaN. Up to 15 digits and their power of ten are exact, so one
 * division rounds as `Number` does.
 */
function shortNumber(text: string, mayHavePoint: boolean): number {
  const first = text[0] === '-' ? 1 : 0;
  if (text.length === first || text.length - first > 15) return NaN;
  let value = 0;
  let point = -1;
  for (let i = first; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (digit === -2 && mayHavePoint && point < 0 && i > first) point = i;
    else return NaN;
  }
  return (first ? -value : value) / (point < 0 ? 1 : POWERS[text.length - 1 - point]);
}
