//! Where in a kustomization an export stands, and which entries it takes the place of.

use std::fs;
use std::path::{Path, PathBuf};

use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Resource, ResourceList};

use super::Refusal;
use super::generated::{self, FOLDER, Listing, Settings, is_generated, resolved};
use crate::kustomize::{Graph, Kustomization, Part, Phase, Variant, edited, is_inline, local_folder};
use crate::problem::ExportFault;

/// What each guard against a skipped function mentions. It is a function itself, so it must go with the last one.
const GUARD_NAME: &str = "krm-patch-needs--enable-exec";
const PLUGIN_FIELDS: [&str; 2] = ["generators", "transformers"];

/// An item of a list in the kustomization.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    field: &'static str,
    index: usize,
}

pub(super) struct Site<'g> {
    pub kustomization: &'g Kustomization,
    /// With absolute paths.
    pub settings: Settings,
    /// The generated folder, which may not exist yet.
    pub folder: PathBuf,
    /// How it is listed today.
    pub listed: Option<Listing>,
    own_entry: Option<Entry>,
    /// The entries that run the configs as functions, and their guards.
    functions: Vec<Entry>,
    /// Where the export, or else the last of those configs, is listed.
    place: Option<Entry>,
}

impl<'g> Site<'g> {
    /// The export that a kustomization lists, if it lists one.
    pub fn existing(kustomization: &'g Kustomization, graph: &Graph) -> Option<Result<Self, Refusal>> {
        let (listing, entry, generated) = own_export(kustomization, graph)?;
        Some(Settings::of(generated)?.map(|settings| Self {
            kustomization,
            settings,
            folder: generated.folder.clone(),
            listed: Some(listing),
            own_entry: Some(entry),
            functions: Vec::new(),
            place: Some(entry),
        }))
    }

    /// The site for these settings, whose paths are absolute.
    pub fn new(kustomization: &'g Kustomization, graph: &Graph, settings: Settings) -> Result<Self, Refusal> {
        if kustomization.is_component() {
            return Err(ExportFault::IntoComponent { folder: generated::shown(&kustomization.folder) }.into());
        }
        let mut site = match Self::existing(kustomization, graph).transpose()? {
            Some(site) => Self { settings: settings.added_to(site.settings.clone()), ..site },
            None => {
                let (folder, functions) = (kustomization.folder.join(FOLDER), Vec::new());
                Self { kustomization, settings, folder, listed: None, own_entry: None, functions, place: None }
            }
        };
        site.take_over_functions(graph)?;
        Ok(site)
    }

    fn take_over_functions(&mut self, graph: &Graph) -> Result<(), Refusal> {
        let (kustomization, mut running) = (self.kustomization, Vec::new());
        for field in ["components", "generators", "transformers"] {
            for (index, item) in kustomization.items(field).enumerate() {
                let component = local_folder(&kustomization.folder, item).and_then(|folder| graph.get(&folder));
                let configs = match component.filter(|_| field == "components") {
                    Some(component) => self.configs_of_component(component).map(|configs| (configs, &component.folder)),
                    None => {
                        self.configs_of(&kustomization.folder, item).map(|configs| (configs, &kustomization.folder))
                    }
                };
                let Some((configs, base)) = configs else { continue };
                self.functions.push(Entry { field, index });
                running.extend(configs.into_iter().map(|config| (Entry { field, index }, config, base)));
            }
        }
        // One export stands in one place, so nothing else may run between its configs.
        let follows = |pair: &[(Entry, usize, &PathBuf)]| {
            let ((first, config, _), (second, next_config, _)) = (pair[0], pair[1]);
            let is_between = |index| !self.functions.contains(&Entry { field: first.field, index });
            first.field == second.field && config < next_config && !(first.index..second.index).any(is_between)
        };
        if !running.windows(2).all(follows) {
            return Err(ExportFault::ConfigsApart { file: generated::shown(&kustomization.file()) }.into());
        }
        for (entry, config, base) in running {
            let (settings, config) = (&mut self.settings, config);
            let file = settings.configs[config].clone();
            settings.early |= entry.field == "components";
            settings.base = settings.base.take().or((file.parent() != Some(base)).then(|| base.clone()));
            settings.take_arguments(&function_arguments(&file), base);
            self.place = self.own_entry.or(Some(entry));
        }
        Ok(())
    }

    /// The indexes of the configs that an item of `generators` or `transformers` runs, if it is one of them or a guard.
    fn configs_of(&self, folder: &Path, item: NodeRef<'_>) -> Option<Vec<usize>> {
        let file = Some(resolved(folder, item.text().as_ref())).filter(|file| !is_inline(item) && file.is_file());
        if let Some(config) = self.settings.configs.iter().position(|config| Some(config) == file.as_ref()) {
            return Some(vec![config]);
        }
        let text = file.map_or_else(|| Some(item.text().to_owned()), |file| fs::read_to_string(file).ok())?;
        let is_guard = |config: &Resource| config.root.view().to_json().contains(GUARD_NAME);
        ResourceList::parse(text).ok().filter(|list| !list.items.is_empty())?.items.iter().all(is_guard).then(Vec::new)
    }

    /// The same for a Component that does nothing else.
    fn configs_of_component(&self, component: &Kustomization) -> Option<Vec<usize>> {
        let is_known = |key| ["apiVersion", "kind", "metadata"].contains(&key) || PLUGIN_FIELDS.contains(&key);
        let does_more = component.root.view().fields().any(|(key, _)| !is_known(key) && component.states(key));
        let items: Vec<_> = PLUGIN_FIELDS.into_iter().flat_map(|field| component.items(field)).collect();
        let configs = items.iter().map(|&item| self.configs_of(&component.folder, item)).collect::<Option<Vec<_>>>()?;
        (!does_more && !items.is_empty()).then(|| configs.concat())
    }

    /// The names of the entries that the export takes the place of.
    pub fn replaced(&self) -> Vec<String> {
        let name = |entry: &Entry| {
            let item = self.kustomization.items(entry.field).nth(entry.index)?;
            Some(format!("{} from `{}`", if is_inline(item) { "a guard" } else { item.text() }, entry.field))
        };
        self.functions.iter().filter_map(name).collect()
    }

    /// The items of a list that stay, before and after the export's place in it.
    fn around(&self, field: &'static str) -> [Vec<NodeRef<'g>>; 2] {
        let place = self.place.filter(|place| place.field == field).map_or(usize::MAX, |place| place.index);
        let mut sides = [Vec::new(), Vec::new()];
        for (index, item) in self.kustomization.items(field).enumerate() {
            if !self.functions.iter().chain(&self.own_entry).any(|entry| *entry == Entry { field, index }) {
                // kustomize runs inline transformers first, wherever they stand.
                sides[usize::from(index > place && !(field == "transformers" && is_inline(item)))].push(item);
            }
        }
        sides
    }

    /// The kustomization up to the export's place under `listing`. `component` stands at its place among the Components.
    pub fn up_to(&self, listing: Listing, component: Option<Part>) -> Variant {
        let mut cut = self.kustomization.clone();
        cut.root.remove("validators");
        cut.root.remove("components");
        cut.root.set("generators", Node::list_of(self.around("generators").concat()));
        let [transformers, _] = self.around("transformers");
        cut.root.set("transformers", Node::list_of(transformers));
        let [before, after] = self.around("components");
        let (mut variant, after) = match listing {
            Listing::Components => (Variant::before(&cut, Phase::Patches), Vec::new()),
            Listing::Transformers => (Variant::whole(&cut), after),
        };
        let part = |item| Part::listed(&cut.folder, item);
        variant.components = before.into_iter().map(part).chain(component).chain(after.into_iter().map(part)).collect();
        variant
    }

    /// Where the configs are meant to apply.
    pub fn stage(&self) -> Listing {
        if self.settings.early { Listing::Components } else { Listing::Transformers }
    }

    /// The build up to where the configs are meant to apply, with these patches in their place.
    pub fn with_patches(&self, listing: Listing, patches: &Node) -> Variant {
        match listing {
            Listing::Components => {
                let component = Variant { fields: generated::component(patches), ..Variant::of(Vec::new()) };
                self.up_to(self.stage(), Some(component.into()))
            }
            Listing::Transformers => {
                let fields = Node::from_iter([("patches", patches.clone())]);
                Variant { fields, ..Variant::of(vec![self.up_to(listing, None).into()]) }
            }
        }
    }

    /// The same with the export that is on disk.
    pub fn as_written(&self) -> Variant {
        if self.listed == Some(Listing::Components) {
            return self.up_to(self.stage(), Some(Part::Folder(self.folder.clone())));
        }
        let fields = Node::from_iter([("transformers", Node::list_of([self.name()]))]);
        let input = self.up_to(Listing::Transformers, None);
        Variant { folder: Some(self.kustomization.folder.clone()), fields, ..Variant::of(vec![input.into()]) }
    }

    fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The text of the kustomization file once it lists the export, and no longer the functions.
    pub fn kustomization_text(&self, listing: Listing) -> String {
        let is_listed = self.listed == Some(listing);
        let gone: Vec<_> = self.functions.iter().copied().chain(self.own_entry.filter(|_| !is_listed)).collect();
        edited(&self.kustomization.text, |root| {
            for field in ["components", "generators", "transformers"] {
                // kustomize takes a field in any letter case.
                let written = root.view().fields().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(field));
                let key = written.unwrap_or(field).to_owned();
                let mut gone: Vec<_> = gone.iter().filter(|it| it.field == field).map(|it| it.index).collect();
                if field == listing.field() && !is_listed {
                    if !root.get(&key).is_some_and(NodeRef::is_list) {
                        root.set(&key, Node::list());
                    }
                    let place = self.place.filter(|place| place.field == field).map(|place| place.index);
                    gone.retain(|&index| Some(index) != place);
                    root.edit(&key, |list| match place {
                        Some(index) => _ = list.edit_item(index, |item| item.assign(self.name().into())),
                        None => list.push(self.name()),
                    });
                }
                gone.sort_unstable();
                let remove = |list: &mut Node| gone.iter().rev().for_each(|&index| _ = list.remove_item(index));
                if !gone.is_empty()
                    && root.edit(&key, remove).is_some()
                    && root.get(&key).is_some_and(NodeRef::is_empty)
                {
                    root.remove(&key);
                }
            }
        })
    }
}

impl Settings {
    /// Takes over what the command line has not given from the `args` of a function that runs in `folder`.
    fn take_arguments(&mut self, arguments: &[String], folder: &Path) {
        let values = |flag: &'static str| {
            let pairs = arguments.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str());
            pairs.chain(arguments.iter().filter_map(move |it| it.strip_prefix(flag)?.strip_prefix('=')))
        };
        self.root = self.root.take().or(values("--root").next().map(|root| resolved(folder, root.as_ref())));
        let new: Vec<_> = values("--set").map(str::to_owned).filter(|set| !self.set.contains(set)).collect();
        self.set.splice(0..0, new);
    }
}

fn function_arguments(config: &Path) -> Vec<String> {
    let configs = fs::read_to_string(config).ok().and_then(|text| ResourceList::parse(text).ok());
    let function = |config: &Resource| Node::parse(config.annotation("config.kubernetes.io/function")?).ok();
    let function = configs.and_then(|list| list.items.iter().find_map(function));
    let arguments = function.as_ref().and_then(|function| function.view().get_path(&["exec", "args"]));
    arguments.into_iter().flat_map(NodeRef::items).map(|argument| argument.text().to_owned()).collect()
}

/// The generated folder that a kustomization lists directly below itself.
fn own_export<'g>(kustomization: &Kustomization, graph: &'g Graph) -> Option<(Listing, Entry, &'g Kustomization)> {
    Listing::ALL.into_iter().find_map(|listing| {
        kustomization.items(listing.field()).enumerate().find_map(|(index, item)| {
            let listed = graph.get(&local_folder(&kustomization.folder, item)?)?;
            let is_own = listed.folder.parent() == Some(&kustomization.folder) && is_generated(listed);
            is_own.then_some((listing, Entry { field: listing.field(), index }, listed))
        })
    })
}
