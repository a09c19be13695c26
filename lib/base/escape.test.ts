import { describe, expect, it } from "vitest";
import {
  markdownBlock,
  markdownCode,
  markdownText,
  mermaidText,
  oneLine,
  printable,
  printableJson,
  xmlText,
} from "./escape";

describe("a user's text stays text", () => {
  it("on a terminal", () => {
    expect(printable("a\x1b[2Jb\rc\u202ed\x9b\r\ne")).toBe("a\ufffd[2Jb\ufffdc\ufffdd\ufffd\ne");
    expect(oneLine("a\n  ::error::b")).toBe("a : :error::b");
    expect(printable("a ##[error]b ##vso[task.complete] AWS::IAM [::1]")).toBe(
      "a # #[error]b # #vso[task.complete] AWS::IAM [::1]",
    );
  });

  it("in JSON", () => {
    const text = "\x1b\x9b\u202e ##[error]";
    expect(printableJson(text)).toBe('"\\u001b\\u009b\\u202e \\u0023#[error]"');
    expect(JSON.parse(printableJson(text))).toBe(text);
  });

  it("in Markdown", () => {
    expect(markdownText("[a](b) <img> *c* | `d`\n# e")).toBe("\\[a\\](b) \\<img\\> \\*c\\* \\| \\`d\\` \\# e");
    expect(markdownText("- @team https://example.com")).toBe("\\- @&#8288;team https:&#8288;//example.com");
    expect(markdownCode("a``b")).toBe("``` a``b ```");
    expect(markdownBlock("```\nx")).toBe("````\n```\nx\n````");
  });

  it("in Mermaid", () => {
    expect(mermaidText('a"]\nclick b <i>%%#')).toBe("a#34;#93; click b #60;i#62;#37;#37;#35;");
  });

  it("in XML", () => {
    expect(xmlText(']]><a b="\0">&')).toBe("]]&#62;&#60;a b=&#34;\ufffd&#34;&#62;&#38;");
  });
});
