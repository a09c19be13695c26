import { Lexer, Parser } from "yaml";
import { YAML_LIMITS } from "./limits";

/**
 * Whether the `yaml` library must not be given this text. It builds documents by recursion, and at the end of the
 * stack Node aborts where it would otherwise throw.
 */
export function nestsTooDeep(text: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > YAML_LIMITS.depth) return true;
  }
  return false;
}
