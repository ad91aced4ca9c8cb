import { Board } from "./board.js";
import { byId, openTab, request, scrollLog, showError } from "./common.js";
import { startPlaying } from "./play.js";
import { startWatching } from "./watch.js";

const watching = location.pathname === "/replay";

async function openRules() {
  byId("rules-text").innerHTML = (await request(watching ? "/api/rules?replay" : "/api/rules")).html;
  byId("rules").showModal();
  byId("rules").scrollTop = 0;
}

byId("open-rules").onclick = byId("rules-tab").onclick = () => openRules().catch(showError);
byId("close-rules").onclick = () => byId("rules").close();
byId("pace").value = sessionStorage.getItem("pace") ?? byId("pace").value;
byId("pace").onchange = () => sessionStorage.setItem("pace", byId("pace").value);
for (const tab of document.querySelectorAll("[aria-controls]")) {
  tab.onclick = () => openTab(tab.ariaExpanded === "true" ? "" : tab.getAttribute("aria-controls"));
}
byId("board").addEventListener("click", () => openTab(""));
new ResizeObserver(scrollLog).observe(byId("log"));

(watching ? startWatching : startPlaying)(new Board(byId("board")));
