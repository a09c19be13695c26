import { WavesPage } from "@/components/waves/waves-page";

export const metadata = { title: "Waves" };

export default function Page() {
  return <WavesPage />;
}
