@import io.lakeferry.ledger.Run
@import io.lakeferry.ledger.Standing
@import io.lakeferry.load.Words
@import org.apache.commons.lang3.StringUtils
@param RunPage page
!{var journal = page.journal(); var run = page.run(); var totals = journal.totals(); var toMend = page.loadToMend();}
!{String unit = StringUtils.capitalize(run.target().unit());}
@template.layout(title = "Run of " + run.loadId(), live = page.rejects() == null && (run.state() == Run.State.RUNNING || toMend.isPresent()), content = @`
  <div class="head">
    <div>
      <div class="title"><h1>Run of <a href="${Links.load(run.loadId())}">${run.loadId()}</a></h1>@template.state(Standing.State.of(run.state()))</div>
      <p>Started @template.time(run.started()), into @template.target(page.monitor(), run)</p>
    </div>
    @if(toMend.isPresent())@template.actions(toMend.get())@endif
  </div>
  @if(journal.progress() != null)@template.progress(journal.progress())@endif
  @if(run.error() != null)
    <p id="error" class="message ${Tone.of(Standing.State.of(run.state()))}">${run.error()}</p>
  @elseif(run.state() == Run.State.INTERRUPTED)
    <p id="error" class="message warn">${LoadView.INTERRUPTED}</p>
  @endif
  <dl id="totals" class="card padded facts">
    <div><dt>Rows</dt><dd>${Words.figure(totals.rows())}</dd></div>
    <div><dt>Rejected</dt><dd>${Words.figure(totals.rejected())}</dd></div>
    <div><dt>${unit}s</dt><dd>${Words.figure(totals.files())}</dd></div>
    <div><dt>Size</dt><dd>${Words.bytes(totals.bytes())}</dd></div>
    <div><dt>Time</dt><dd>${RunPage.time(run).map(Words::time).orElse("unknown")}</dd></div>
  </dl>
  @if(journal.files() > 0)
    <section id="files" class="card padded">
      <h2>${unit}s</h2>
      <table>
        <thead><tr><th>${unit}</th><th class="number">Rows</th><th class="number">Rejected</th><th class="number extra">Size</th></tr></thead>
        <tbody>
          @for(var file : page.files())
            <tr>
              @if(file.failure() != null)
                <td colspan="4"><div class="stack"><div>@template.address(file.address())</div><p class="message bad"><strong>failed</strong> ${file.failure()}</p></div></td>
              @else
                <td>@template.address(file.address())</td>
                <td class="number">${file.rows() < 0 ? "not counted" : Words.figure(file.rows())}</td>
                <td class="number">${Words.figure(file.rejected())}</td>
                <td class="number extra">${Words.bytes(file.bytes())}</td>
              @endif
            </tr>
          @endfor
        </tbody>
      </table>
      @template.pager(page.pager())
    </section>
  @endif
  @if(page.hasRejects())
    <section id="rejected" class="card padded">
      <div class="head">
        <div><h2>Rejected rows</h2><p>They are in ${journal.rejectsTable()}. Reading them wakes the warehouse.</p></div>
        <div class="actions">
          <form method="post" action="${Links.run(run.id())}" data-into="rejects"><button>Show rejected rows</button></form>
          <form method="post" action="rejects.csv?id=${Links.encoded(run.id())}" data-download><button>Download CSV</button></form>
        </div>
      </div>
      <div id="rejects" class="stack">@if(page.rejects() != null)
        <p role="status">@if(page.rejects().size() < totals.rejected())${page.rejects().size()} of @endif${Words.count(Math.max(page.rejects().size(), totals.rejected()), "row")}.</p>
        <div class="scroll" tabindex="0" role="region" aria-label="Rejected rows">
          <table class="stacked">
            <thead><tr><th>File</th><th class="number">Line</th><th>Reason</th><th>Record</th></tr></thead>
            <tbody>
              @for(var row : page.rejects())
                <tr><td class="roomy">${RunPage.fileName(row.file())}</td><td class="number line">${row.line()}</td><td class="roomy">${row.reason()}</td>@template.value(row.record())</tr>
              @endfor
            </tbody>
          </table>
        </div>
      @endif</div>
    </section>
  @endif
  <div id="details" class="pair">
    @if(!journal.steps().isEmpty())
      <section id="steps" class="card padded">
        <h2>Time by step</h2>
        <table>
          <tbody>
            @for(var step : journal.steps())
              <tr>
                <th scope="row">${step.name()}</th>
                <td class="half"><svg class="share" aria-hidden="true"><rect width="${page.share(step)}%" height="100%" rx="2"/></svg></td>
                <td class="number">${Words.time(step.time())}</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(!journal.schemaChanges().isEmpty())
      <section id="changes" class="card padded">
        <h2>Schema changes</h2>
        <ul class="stack">@for(String change : journal.schemaChanges())<li>${change}</li>@endfor</ul>
      </section>
    @endif
  </div>
  @if(!journal.statements().isEmpty())
    <section id="statements" class="card padded">
      <h2>Statements</h2>
      @for(String statement : journal.statements())
        <details class="statement"><summary><code>${statement.strip().lines().findFirst().orElse("")}</code></summary><pre>${statement.strip()}</pre></details>
      @endfor
    </section>
  @endif
  <p id="ids" class="quiet">
    Run <code>${run.id()}</code>@if(!journal.batchIds().isEmpty()), ${journal.batchIds().size() == 1 ? "batch" : "batches"} <code>${String.join(", ", journal.batchIds().stream().limit(20).toList())}</code>@if(journal.batchIds().size() > 20) and ${Words.figure(journal.batchIds().size() - 20)} more@endif@endif
  </p>
`)
