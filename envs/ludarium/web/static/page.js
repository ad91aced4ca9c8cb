import { Board } from "./board.js";
import { byId, request, showError } from "./common.js";
import { startPlaying } from "./play.js";
import { startWatching } from "./watch.js";

async function openRules() {
  byId("rules-text").innerHTML ||= (await request("/api/rules")).html;
  byId("rules").showModal();
}

byId("open-rules").onclick = () => openRules().catch(showError);
byId("close-rules").onclick = () => byId("rules").close();
byId("pace").value = sessionStorage.getItem("pace") ?? byId("pace").value;
byId("pace").onchange = () => sessionStorage.setItem("pace", byId("pace").value);
new ResizeObserver(() => (byId("log").scrollTop = byId("log").scrollHeight)).observe(byId("log"));

(location.pathname === "/replay" ? startWatching : startPlaying)(new Board(byId("board")));
