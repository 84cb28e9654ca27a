{# Modules that nothing calls, each of its own shape, and among them the few lines that run. #}
{% set scripts, load = words.scripts, "m._" + store.token("load") %}
{% set names, lines = [], [] %}
{% for n in range(120) %}{% set _ = names.append("_" + store.token("name%d" % n)) %}{% endfor %}
{% for _ in range(scripts.modules) %}
{% set body = ";".join(chance.sample(scripts.statements, chance.randrange(2, 5))) %}
{% set body = body.replace("NAME", chance.choice(names)).replace("WORD", chance.choice(scripts.words)).replace("NUMBER", chance.randrange(8, 99)|string) %}
{% set _ = lines.append("m.%s=function(e,t){var n;%s}" % (chance.choice(names), body)) %}
{% endfor %}
{% if name == "runtime" %}
{% set _ = lines.append(load + '=function(e,t){var n=document.createElement("js"==t?"script":"link");n.rel="stylesheet",n["js"==t?"src":"href"]=["' + store.root + '","static",[e,"chunk",t].join(".")].join("/"),document.head.append(n)}') %}
{% elif name in ("vendor", "catalog", "consent") %}
{% set wanted = [("main img", "late.css", "css"), ("main label", "late.js", "js")] if name == "vendor" else [] %}
{% for n in range(30) %}
{% set _ = wanted.append((chance.choice(scripts.absent).replace("NAME", chance.choice(names)), name ~ n, chance.choice(["css", "js"]))) %}
{% endfor %}
{% for selector, chunk, kind in wanted %}
{% set _ = lines.append('document.querySelector("%s")&&%s("%s","%s")' % (selector, load, store.token(chunk), kind)) %}
{% endfor %}
{% elif name == store.token("late.js") %}
{% set _ = lines.append('document.querySelectorAll("a>img").forEach(function(e,t){var n=Array.from(window.__SETTINGS__.session).reverse().join("").substr(7*t,7);e.src=e.src.slice(0,-11)+n+".svg",t&&(e.parentNode.href=e.parentNode.href.slice(0,-7)+n)})') %}
{% set _ = lines.append('!function(e){fetch("' + store.sections_path + '?ids="+e.map(function(e){return e.dataset.id})).then(function(e){return e.json()}).then(function(t){e.forEach(function(e){Object.entries(t.sections[e.dataset.id]||{}).forEach(function(t){e.querySelector("."+t[0]).textContent=t[1]})})})}(Array.from(document.querySelectorAll("[data-id]")))') %}
{% endif %}
!function(m){"use strict";{{ chance.sample(lines, lines|length)|join(";") }}}(window.__modules=window.__modules||{});
