import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  distDir: process.env.WAVEGATE_NEXT_DIR ?? ".next",
  poweredByHeader: false,
  devIndicators: false,
  // `npm test` checks the types; a user's first build should not wait for that.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
  // Without image optimization, the package needs no native image library.
  images: { unoptimized: true },
  outputFileTracingRoot: process.cwd(),
  outputFileTracingExcludes: { "*": ["**/node_modules/{sharp,@img,typescript}/**"] },
};

export default config;
