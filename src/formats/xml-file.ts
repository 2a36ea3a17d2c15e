import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { InputError, located, messageOf } from '../base/errors.js';
import { checkLimit, INPUT_LIMITS } from './limits.js';
import type { TextFile } from './text-file.js';

interface Listeners {
  opentag?(tag: SaxesTagPlain): void;
  closetag?(tag: SaxesTagPlain): void;
  /** Gets CDATA too. */
  text?(text: string): void;
}

/** An XML parser that keeps to the limits on depth and on the length of one tag or text. */
export class XmlParser {
  private readonly parser = new SaxesParser();
  private readonly listeners: Listeners = {};
  private depth = 0;
  /** The characters since the last tag, to within a piece. */
  private held = 0;

  constructor(private readonly mostHeld = INPUT_LIMITS.recordBytes) {
    const { parser, listeners } = this;
    parser.on('opentag', (tag) => {
      checkLimit('nesting', ++this.depth);
      this.held = 0;
      listeners.opentag?.(tag);
    });
    parser.on('closetag', (tag) => {
      this.depth--;
      this.held = 0;
      listeners.closetag?.(tag);
    });
  }

  get line(): number {
    return this.parser.line;
  }

  /** The parser collects text only while there is a listener for `text`. */
  on<Name extends keyof Listeners>(name: Name, listener: Listeners[Name]): void {
    this.listeners[name] = listener;
    for (const event of name === 'text' ? (['text', 'cdata'] as const) : [])
      this.listeners.text ? this.parser.on(event, this.listeners.text) : this.parser.off(event);
  }

  /** Null ends the document. */
  write(text: string | null): void {
    this.held += text?.length ?? 0;
    try {
      this.parser.write(text);
    } catch (error) {
      throw error instanceof InputError
        ? error
        : new InputError(`bad XML: ${messageOf(error).replace(/^\d+:\d+: /, '')}`);
    }
    if (this.held > this.mostHeld)
      throw new InputError(`a tag or a text is past the limit of ${this.mostHeld / 2 ** 20} MiB`);
  }
}

/** Streams a file through the parser, and gives the errors of the parser and its listeners their line. */
export class XmlFile extends XmlParser {
  constructor(
    private readonly file: TextFile,
    mostHeld?: number,
  ) {
    super(mostHeld);
  }

  /** Pauses after each piece of the file. */
  async *parse(): AsyncGenerator<void> {
    for await (const text of this.file.pieces()) yield this.writeLocating(text);
    yield this.writeLocating(null);
  }

  private writeLocating(text: string | null): void {
    try {
      this.write(text);
    } catch (error) {
      throw located(error, this.file.path, text === null ? undefined : this.line);
    }
  }
}
