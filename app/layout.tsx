import "@fontsource-variable/inter/wght.css";
import "./globals.css";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { THEME_COOKIE } from "@/components/shell/theme";

export const metadata: Metadata = {
  title: { default: "Wavegate", template: "%s · Wavegate" },
  description: "Shows where an Argo CD or Flux sync goes ahead before an operator is really ready.",
  icons: "/icon.svg",
};

/** Reading the cookie also makes every page dynamic, which the nonce of the content security policy needs. */
export default async function RootLayout({ children }: { children: ReactNode }) {
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme === "light" || theme === "dark" ? theme : undefined}>
      <body>{children}</body>
    </html>
  );
}
