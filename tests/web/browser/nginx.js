// A real nginx, set up as docs/deploy.md says.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../eventually.js";
import { runDuring } from "../programs.js";
import { ownAddress } from "../server.js";

const TEMPORARY_FILES = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

/** Serves `servers` under `/games/`, cutting any response that is silent for `timeout`. */
export async function startNginx(test, servers, timeout = "60s") {
  const listen = `${ownAddress()}:18081`;
  const settings = `daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${TEMPORARY_FILES.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      upstream noughts {
        ${servers.map((server) => `server ${server.listen} max_fails=0;`).join(" ")}
      }
      server {
        listen ${listen};
        location /games/ {
          proxy_pass http://noughts/;
          proxy_http_version 1.1;
          proxy_read_timeout ${timeout};
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection upgrade;
        }
      }
    }`;
  await runDuring(test, (folder) => {
    writeFileSync(join(folder, "nginx.conf"), settings);
    const flags = ["-p", folder, "-c", "nginx.conf", "-e", "error.log"];
    return { program: "nginx", flags, stdio: "inherit" };
  });
  const url = `http://${listen}/games`;
  const isHealthy = async () => (await fetch(`${url}/healthz`).catch(() => undefined))?.ok;
  await eventually(isHealthy, true);
  return url;
}
