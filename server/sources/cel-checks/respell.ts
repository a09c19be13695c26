/** A string, a comment, a namespace of functions, a name with what follows its dots, or any other sign. */
const TOKEN =
  /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*|(?:sets|base64)\.(?=\w+\()|\w+(?:\.\w+)*|\.\w+|\S/g;
const ENDS_OPERAND = /[\w)\]}"']$/;

/** Rewrites the CEL that the library lacks: namespaced functions, `.5`, and the optional entries `[?a]` and `{?k: a}`. */
export function respell(expression: string): string {
  const brackets: { isLiteral: boolean; hasOptional?: boolean }[] = [];
  let last = "";
  return expression.replace(TOKEN, (token) => {
    if (token.startsWith("//")) return token;
    const before = last;
    last = token;
    const startsOperand = before === "in" || !ENDS_OPERAND.test(before);
    const inner = brackets.at(-1);
    if (/^(sets|base64)\.$/.test(token)) return token.replace(".", "_");
    if (/^\.\d/.test(token) && startsOperand) return `0${token}`;
    if ("([{".includes(token)) brackets.push({ isLiteral: token !== "(" && startsOperand });
    if (")]}".includes(token)) return brackets.pop()?.hasOptional ? `${token}.present_()` : token;
    if (token !== "?" || !inner?.isLiteral || !"[{,".includes(before)) return token;
    inner.hasOptional = true;
    return "";
  });
}
