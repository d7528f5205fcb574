@import io.lakeferry.ledger.Standing
@import io.lakeferry.load.Words
@param LoadPage page
!{var load = page.load(); var standing = load.standing(); var schedule = page.schedule(); var poll = page.lastPoll(); boolean several = load.targets().size() > 1;}
@template.layout(title = load.id() + ": " + standing.state().word(), live = true, notice = page.notice(), content = @`
  <div class="head">
    <div>
      <div class="title"><h1>${load.id()}</h1>@template.state(standing.state())</div>
      <p>@template.course(load)</p>
    </div>
    @template.actions(load)
  </div>
  @template.trouble(load, true)
  !{String unit = standing.unit();}
  @if(page.heldPager().total() > 0)
    <section id="held" class="card padded">
      <h2>${standing.stuck().isEmpty() ? "Skipped" : "Stuck"} ${unit}s</h2>
      @if(!standing.stuck().isEmpty())
        <p class="quiet">Mend the ${unit}, and the next run loads it. Or mend the cause and retry, or skip the ${unit} until it changes.</p>
      @endif
      @for(var file : page.held())
        <div id="held-${Links.encoded(file.address())}" class="stack">
          <div class="head">
            <div class="finding"><span class="state ${file.isStuck() ? "bad" : "idle"}">${Words.of(file.state())}</span><div>@template.address(file.address())</div></div>
            @template.button(load, "skip-" + Links.encoded(file.address()), (file.isStuck() ? "skip" : "unskip") + "&file=" + Links.encoded(file.address()), file.isStuck() ? "Skip" : "Undo skip", false)
          </div>
          @if(file.isStuck())<p class="message bad">${file.reason()}</p>@endif
        </div>
      @endfor
      @template.pager(page.heldPager())
    </section>
  @endif
  <dl id="facts" class="card padded facts">
    <div><dt>Rows last came</dt><dd>@if(standing.lastData() == null)not yet@else@template.ago(standing.lastData())@endif</dd></div>
    <div><dt>Last success</dt><dd>@if(standing.lastSuccess() == null)none yet@else@template.ago(standing.lastSuccess())@endif</dd></div>
    @if(poll.isPresent())<div><dt>Last look at the source</dt><dd>@template.ago(poll.get().ended())</dd></div>@endif
    <div><dt>Next run</dt><dd>@template.next(load)</dd></div>
    @if(schedule.isPresent())<div><dt>Schedule</dt><dd>${schedule.get()}</dd></div>@endif
    @if(standing.expectEvery() != null)<div><dt>Rows expected</dt><dd>within ${Times.exactly(standing.expectEvery())}</dd></div>@endif
  </dl>
  <div id="charts" class="pair">
    @for(var chart : page.charts())
      <figure class="card padded">
        <figcaption><h2>${chart.summary()}</h2></figcaption>
        @template.chart(chart)
        <small class="pager"><span>${chart.name(0)}</span>@if(chart.most() > 0)<span>at most ${Words.figure(chart.most())} in one ${chart.unit()}</span>@endif</small>
      </figure>
    @endfor
  </div>
  @if(several && !load.lastRuns().isEmpty())
    <section id="tables" class="card padded">
      <h2>Tables</h2>
      <table>
        <thead><tr><th>Table</th><th>State</th><th>Last run</th></tr></thead>
        <tbody>
          @for(var table : standing.tables())
            <tr>
              <td>@template.target(load.monitor(), table.lastRun())</td>
              <td>@template.state(standing.stateOf(table))</td>
              <td class="tight"><a href="${Links.run(table.lastRun().id())}">@template.ago(table.lastRun().started())</a></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
  @endif
  <section id="runs" class="card padded">
    <h2>Runs</h2>
    @if(page.runs().runs().isEmpty())
      <p class="quiet">None to show. A look that finds nothing new is no run.</p>
    @else
      <table>
        <thead><tr><th>Started</th>@if(several)<th class="extra">Table</th>@endif<th>State</th><th class="number extra">${unit.equals("table") ? "Tables" : "Files"}</th><th class="number">Rows</th><th class="number extra">Rejected</th><th class="number extra">Size</th><th class="number extra">Time</th></tr></thead>
        <tbody>
          @for(var run : page.runs().runs())
            <tr id="run-${run.id()}">
              <td><a href="${Links.run(run.id())}">@template.time(run.started())</a></td>
              @if(several)<td class="extra">${run.table()}</td>@endif
              <td>@template.state(Standing.State.of(run.state()))</td>
              <td class="number extra">${Words.figure(run.totals().files())}</td>
              <td class="number">${Words.figure(run.totals().rows())}</td>
              <td class="number extra">${Words.figure(run.totals().rejected())}</td>
              <td class="number extra">${Words.bytes(run.totals().bytes())}</td>
              <td class="number extra">${RunPage.time(run).map(Words::time).orElse("")}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @if(!page.runs().isFirst() || page.runs().next().isPresent())
      <nav class="pager" aria-label="Pages of runs">
        <span>@if(!page.runs().isFirst())<a href="${Links.load(load.id())}#runs">Latest</a>@endif</span>
        @if(page.runs().next().isPresent())<a href="${Links.load(load.id())}&amp;before=${page.runs().next().get()}#runs" rel="next">Older</a>@endif
      </nav>
    @endif
  </section>
`)
