use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use crate::{
    app::{
        args::{ForceArgs, GameFiles, ThreadArgs, load_network, refuse_input_as_output},
        files::{Output, always_a_loss, name_aside, refuse_name_of_text},
        progress::{Progress, shown_loss},
        training::{
            replacing::loss_of_network,
            trainer::{Dataset, Model, Recipe, Targets, Trainer, has_loss_risen, stretch},
        },
    },
    eval::nnue::{Experience, Inputs, Network, Shape},
};

const DEFAULT_WIDTH: usize = 256;
const DEFAULT_RELATED: usize = 32;
/// Rounding costs two or three units when all is well.
const TOLERATED_QUANTISATION_ERROR: f32 = 15.0;

/// Train a network on games
#[derive(clap::Args)]
#[command(
    after_help = "A flag with no default here gets one that suits how much the first network has learnt.\n\n\
    Examples:\n  derakht train games.vf --out new.nnue --width 128\n  derakht train games.vf --from embedded --out new.nnue"
)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// The network file, which is replaced whole after each epoch
    #[arg(long, value_name = "NET")]
    out: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// Start from this network, or from `embedded`, instead of from random weights
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// Hidden neurons: a multiple of 32, up to 1024 [default: 256, or that of --from]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Regions of the king that each have their own inputs [default: 1, or those of --from]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(Inputs::REGIONS)))]
    king_buckets: Option<u8>,
    /// Neurons that also see the relations between the men: a multiple of 32 [default: 32, or those of --from]
    #[arg(long, value_name = "N")]
    related: Option<usize>,
    /// Passes over the games; with 0, --from is only grown into the new shape
    #[arg(long, value_name = "N", default_value_t = 20)]
    epochs: u32,
    /// The rate at the start of the cosine decay
    #[arg(long, value_name = "X", value_parser = fraction)]
    learning_rate: Option<f32>,
    /// AdamW's weight decay
    #[arg(long, value_name = "X", value_parser = fraction)]
    weight_decay: Option<f32>,
    /// How strongly neighbouring squares are drawn to like weights; more games need less
    #[arg(long, value_name = "X", value_parser = fraction)]
    smoothing: Option<f32>,
    /// How much of the target comes from the next ply's, and not from the search score
    #[arg(long, value_name = "X", value_parser = fraction)]
    lookahead: Option<f32>,
    /// How much of the target is the game's result
    #[arg(long, value_name = "X", value_parser = fraction)]
    result_share: Option<f32>,
    /// How much of the target is the score of --from, which stands in for its earlier games
    #[arg(long, value_name = "X", value_parser = fraction, requires = "from")]
    rehearsal: Option<f32>,
    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be from 0 to 1")
}

impl Args {
    fn targets(&self, suited: Targets) -> Targets {
        Targets {
            lookahead: self.lookahead.unwrap_or(suited.lookahead),
            result_share: self.result_share.unwrap_or(suited.result_share),
        }
    }

    fn recipe(&self, suited: Recipe) -> Recipe {
        Recipe {
            rehearsal: self.rehearsal.unwrap_or(suited.rehearsal),
            learning_rate: self.learning_rate.unwrap_or(suited.learning_rate),
            weight_decay: self.weight_decay.unwrap_or(suited.weight_decay),
            smoothing: self.smoothing.unwrap_or(suited.smoothing),
            ..suited
        }
    }

    fn shape(&self, inputs: Inputs, width: usize, related: usize) -> Result<Shape> {
        let inputs = self.king_buckets.map_or(inputs, Inputs::with_king_buckets);
        Ok(Shape::new(inputs, self.width.unwrap_or(width))?
            .with_related(self.related.unwrap_or(related))?)
    }

    fn first_model(&self, rng: &mut fastrand::Rng) -> Result<(Model, Experience)> {
        let Some(path) = &self.from else {
            ensure!(self.epochs > 0, "--epochs 0 needs --from");
            let shape = self.shape(Inputs::default(), DEFAULT_WIDTH, DEFAULT_RELATED)?;
            return Ok((Model::random(shape, rng), Experience::default()));
        };
        let network = load_network(path)?;
        let old = network.shape();
        let model = (Model::from_network(&network)
            .grown(self.shape(old.inputs, old.width(), old.related())?, rng))
        .with_context(|| {
            let limit = "a warm start can only add neurons and split buckets";
            format!("{} has {old}, and {limit}", path.display())
        })?;
        Ok((model, network.experience))
    }
}

pub fn run(args: &Args, out: &mut (dyn Write + Send)) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(args.seed);
    let (mut model, experience) = args.first_model(&mut rng)?;
    refuse_input_as_output(&args.games.files, &args.out)?;
    refuse_name_of_text(&args.out)?;
    let (mut data, targets) =
        (Dataset::default(), args.targets(Targets::suiting(experience.positions)));
    args.games.for_each_game(|game| data.add_game(game, targets))?;
    let count = data.training.len() as u64;
    ensure!(data.positions() > 0, "the files hold no trainable position");
    ensure!(count > 0, "the files hold so few games that all are held out");
    let recipe = args.recipe(Recipe::suiting(experience.positions, experience.positions, count));
    let experience = experience.after(if args.epochs > 0 { count } else { 0 });
    let untrained = (args.epochs == 0).then(|| model.to_network(experience));
    let loss = |old: &Path| loss_of_network(old, experience.positions, untrained.as_ref());
    let file = Output::new(&args.out, args.force.force, loss)?;
    let replaced = Network::load(&args.out).ok().filter(|_| !args.force.force);

    let progress = Progress::new(u64::from(args.epochs) * count, "samples");
    // The network matters more than the log, so training goes on if nobody reads it.
    let mut log = |line: String| drop(progress.suspend(|| writeln!(out, "{line}")));
    log(format!("Training on {count} positions, with {} held out.", data.held_out.len()));
    args.threads.pool()?.install(|| {
        let Dataset { mut training, held_out } = data;
        if recipe.keeps_scale {
            model.keep_scale(&training);
        }
        if args.epochs > 0 {
            model.rehearse(&mut training, recipe.rehearsal);
        }
        let (first, loss) = (model.loss(&held_out), shown_loss(model.estimated_loss(&training)));
        log(format!("At the start, loss {loss}, held out {}", shown_loss(first)));
        if args.epochs == 0 {
            return file.replace(&model.to_network(experience).to_bytes());
        }
        let (mut trainer, mut last) = (Trainer::new(model, rng), first);
        for done in 0..args.epochs {
            let (started, decay) = (Instant::now(), stretch(done, args.epochs));
            let loss = trainer.pass(&mut training, (&recipe, decay), |size| progress.advance(size));
            let rate = count as f64 / started.elapsed().as_secs_f64();
            file.replace(&trainer.model.to_network(experience).to_bytes())?;
            last = trainer.model.loss(&held_out);
            let (number, held_out) = (done + 1, shown_loss(last));
            log(format!(
                "Epoch {number}: loss {loss:.6}, held out {held_out}, {rate:.0} samples/s"
            ));
        }

        let (mean, worst) = trainer.model.quantisation_error(&training);
        log(format!("Quantisation error: {mean:.1} on average, {worst:.1} at worst."));
        warning(first, last).into_iter().for_each(&mut log);
        let is_sound = mean <= TOLERATED_QUANTISATION_ERROR;
        // Only now does it show that the new network does not supersede the old one after all.
        if let Some(old) = replaced.filter(|_| !is_sound || has_loss_risen([first, last])) {
            let aside = name_aside(&args.out);
            Output::new(&aside, false, always_a_loss)?.replace(&old.to_bytes())?;
            log(format!("The network that it replaced is kept as {}.", aside.display()));
        }
        ensure!(
            is_sound,
            "{} was written, but rounding has spoilt it: try a lower --learning-rate",
            args.out.display()
        );
        Ok(())
    })
}

fn warning(first_loss: Option<f64>, last_loss: Option<f64>) -> Option<String> {
    match first_loss.zip(last_loss) {
        None => {
            Some("Warning: no game is held out, so the result may be worse than the start.".into())
        }
        Some((first, last)) => (last > first).then(|| {
            format!(
                "Warning: the result is worse than the start. The held-out loss rose from \
                 {first:.6} to {last:.6}: try more games, or a lower --learning-rate."
            )
        }),
    }
}
