"""Which columns of an export hold which part of a story."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from storygraph.reading.options import ReadOptions
from storygraph.reading.zones import zone_named

# Best first. Case, spaces and punctuation do not count, so `source_name` also stands for a nested `source.name`.
NAMES = {
    "id": """id story_id stories_id article_id doc_id document_id news_id item_id post_id uuid guid uri id_oid
        accession_number store_id""",
    "title": """title headline headline_main title_rendered web_title article_title story_title news_title
        post_title headline_text heading titles headlines titel überschrift schlagzeile titre título titulo titular
        manchete titolo kop rubrik overskrift otsikko tytuł titulek başlık judul tiêu_đề τίτλος заголовок название
        назва عنوان العنوان כותרת शीर्षक 标题 標題 新闻标题 题目 タイトル 見出し 제목""",
    "text": """text full_text body_text article_text maintext content_text plain_text story_text news_text
        text_content body article_body content full_content article_content content_encoded content_rendered
        content_html body_html post_content paragraphs article story selftext transcript texte texto testo tekst
        volltext inhalt contenu contenido cuerpo conteúdo corpo contenuto inhoud treść metin içerik isi konten
        nội_dung κείμενο текст содержание النص نص المحتوى متن תוכן सामग्री 正文 内容 內容 新闻内容 文本 本文 본문
        내용 html lead_paragraph description summary abstract abstract_note short_description excerpt lead snippet
        teaser trail_text standfirst beschreibung résumé chapô resumen descripción resumo descrição sommario
        описание 摘要 概要 요약""",
    "date": """published published_at date_published date_publish publish_date published_date publication_date
        pub_date publishing_date date_time_pub web_publication_date published_time publish_time publication_time
        published_on published_utc published_datetime publish_datetime publication_datetime date_of_publication
        first_published pub_time article_date story_date news_date post_date_gmt date_gmt date_utc datetime date
        post_date posted posted_at posted_on date_posted release_date issued timestamp created_utc created_at
        created date_created datum fecha data_pubblicazione date_de_publication fecha_de_publicación veröffentlicht
        veröffentlichungsdatum erscheinungsdatum data_de_publicação data_publikacji publicatiedatum dato tarih
        tanggal ngày ngày_đăng ημερομηνία дата_публикации дата تاريخ_النشر التاريخ تاريخ تاریخ תאריך दिनांक तारीख
        发布时间 发布日期 發布時間 發布日期 日期 公開日 掲載日 配信日時 日付 日時 작성일 일자 날짜 seendate time
        时间 day""",
    "source": """source_name source_title source_hostname publication publication_title pub_title publisher
        publisher_name outlet media_name newspaper source news_source site_name site feed_title provider quelle
        fuente fonte bron źródło kaynak sumber nguồn источник издание джерело المصدر מקור स्रोत 来源 來源 数据来源
        媒体 出典 언론사 출처 container_title source_domain domain hostname""",
    "url": """url web_url link article_url story_url canonical_url permalink document_url document_identifier href
        source_url external_url lien enlace ссылка الرابط 链接 网址 連結 網址 リンク 링크""",
    "clock": """time pub_time publish_time published_time publication_time time_published uhrzeit zeit heure hora
        время 时间""",
    "language": """language lang language_code in_language sprache langue idioma lingua taal язык اللغة 语言 言語
        언어 language_of_publication""",
    "zone": "timezone tz pub_date_tz",
}
# APIs put the story itself inside one of these.
_WRAPPER = re.compile(r"^(?:(?:fields|_source|data|attributes|node|article|story|doc|item|meta|metadata)\.)+")
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]\s*$")
# These may say when a row was collected, so they count only where nothing says when it was published.
_LAST_RESORTS = ("timestamp", "createdutc", "createdat", "created", "datecreated", "seendate", "day")
_DATE_WORD = re.compile(r"(?<![a-z])(date|published|timestamp)")
_OTHER_DATE = re.compile(
    r"crawl|download|index|load|scrap|fetch|retriev|access|collect|modif|updat|expir|birth|file|line|added|edit|saved"
)


@dataclass(frozen=True, slots=True)
class Layout:
    """For each part of a story, the columns that may hold it. A row uses the first that is not empty."""

    id: tuple[str, ...]
    title: tuple[str, ...]
    text: tuple[str, ...]
    date: tuple[str, ...]
    source: tuple[str, ...]
    url: tuple[str, ...]
    clock: tuple[str, ...]  # a time of day in a column of its own
    zone: tuple[str, ...]
    language: tuple[str, ...]
    zoned: str  # a date or clock column whose heading names a zone
    text_or_label: tuple[str, ...]  # `story` may hold a text, or only the label of a cluster
    calendar: tuple[str, ...]  # year, month and day in three columns
    absent: tuple[str, ...]  # columns that the options name and the row lacks
    own: bool  # written by storygraph, so it is already clean

    @property
    def holds_stories(self) -> bool:
        return bool(self.title or self.text)


@lru_cache(maxsize=1024)
def layout_of(columns: tuple[str, ...], options: ReadOptions) -> Layout:
    plain = {column: _plain(_UNIT.sub("", _WRAPPER.sub("", column))) for column in columns}
    found = {part: _ranked(plain, _ranks(part)) for part in NAMES}
    calendar = tuple(column for unit in ("year", "month", "day") for column in _ranked(plain, {unit: 0})[:1])
    found["date"] = _date_columns(found["date"], found["clock"], plain, has_calendar=len(calendar) == 3)

    if own := is_own(plain):  # its other columns are metadata, whatever they are called
        found = {part: tuple(c for c in held if c == part.replace("date", "published")) for part, held in found.items()}
        calendar = ()

    absent = []
    for part in ("id", "title", "text", "date", "source", "url"):
        if name := getattr(options, part):
            chosen = (name,) if name in plain else tuple(c for c in columns if _plain(c) == _plain(name))[:1]
            found = {other: tuple(c for c in held if c not in chosen) for other, held in found.items()}
            found[part] = chosen
            if not chosen:
                absent.append(name)
    return Layout(
        **found,
        zoned=next(filter(zone_in_name, found["clock"] + found["date"][:1]), ""),
        text_or_label=tuple(c for c in found["text"] if plain[c] in ("story", "article") and not options.text),
        calendar=calendar if len(calendar) == 3 and not options.date else (),
        absent=tuple(absent),
        own=own,
    )


def is_own(columns: Iterable[str]) -> bool:
    return {"id", "published", "precision", "copy_of"}.issubset(columns)


def is_about_collecting(column: str) -> bool:
    """Whether a column of dates says when a story was fetched or changed, and not when it was published."""
    return bool(_OTHER_DATE.search(column.lower())) or _plain(column) in _LAST_RESORTS


@lru_cache
def zone_in_name(column: str) -> tzinfo | None:
    """The zone in a heading such as `Published (EST)` or `date_utc`."""
    found = _UNIT.search(column) or re.search(r"(?i)[ _](utc|gmt|[ecmp][sd]t|ces?t|et)$", column)
    return zone_named(found[1]) if found else None


def _date_columns(
    named: tuple[str, ...], clocks: tuple[str, ...], plain: dict[str, str], has_calendar: bool
) -> tuple[str, ...]:
    """The best column for the date, then those that may stand in where a row leaves it empty."""
    sure = tuple(column for column in named if column not in clocks and plain[column] not in _LAST_RESORTS)
    if sure or has_calendar:
        return sure
    days = [column for column in named if plain[column] == "day"] if clocks else []
    return tuple(days or named[:1] or _dates_by_name(plain))


def _dates_by_name(columns: Iterable[str]) -> list[str]:
    """The only column with a name such as `Report date`, if there is exactly one."""
    spaced = {column: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower() for column in columns if "." not in column}
    dates = [c for c, name in spaced.items() if _DATE_WORD.search(name) and not _OTHER_DATE.search(name)]
    return dates if len(dates) == 1 else []


def _ranked(plain: dict[str, str], ranks: dict[str, int]) -> tuple[str, ...]:
    return tuple(sorted((c for c in plain if plain[c] in ranks), key=lambda c: (ranks[plain[c]], len(c), c)))


@lru_cache
def _ranks(part: str) -> dict[str, int]:
    return {_plain(name): rank for rank, name in enumerate(NAMES[part].split())}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
